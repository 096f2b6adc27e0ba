"""Inviting everyone in a table at once. The same table again invites only whoever is left out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import polars as pl
from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator, validate_email
from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.imports import AuditImport
from panels.audits.models import Audit, Invitation, Organisation, Role
from panels.audits.models.audit import MOST_REPEATS
from panels.audits.permissions import Permission, require
from panels.audits.team import invitations, organisations
from panels.audits.team.members import in_order, members_of
from panels.core.downloads import table_download
from panels.core.imports.base import Report
from panels.core.lengths import longest
from panels.core.mail import MailState
from panels.core.models import Job, User
from panels.method.study_format.registries import language_column
from panels.tables import parsers
from panels.tables.columns import Column
from panels.tables.faults import N_, BadInput, Fault, Phrase, Unreadable
from panels.tables.reading import check_table
from panels.tables.spelling import OPTIONAL, fold

PARTS = re.compile(r"[,;|/+\n]")
MOST_ROWS = 5_000
RoleCode = StrEnum("RoleCode", Role.values)  # type: ignore[misc]


def _address(text: str) -> str:
    """A pasted one may hold characters that nobody sees, and its owner would never type."""
    try:
        validate_email(address := User.objects.normalize_email(OPTIONAL.sub("", text)))
    except ValidationError:
        address = ""
    if not 0 < len(address) <= longest(Invitation, "email"):
        raise Unreadable(N_("This is not an e-mail address."))
    return address


def _columns(tags: Sequence[str]) -> list[Column]:
    reader = language_column(tags).parser.reader
    assert reader
    read_tag = reader(())

    def read_tags(text: str) -> list[object]:
        return [read_tag(part.strip()) for part in PARTS.split(text) if part.strip()]

    return [
        Column(
            "email",
            parsers.each(pl.String(), _address),
            required=True,
            unique=True,
            aliases=("e-mail address", "e-posta", "mail"),
        ),
        Column("roles", parsers.code_list(RoleCode), required=True, aliases=("role",)),
        Column("languages", parsers.each(pl.List(pl.String()), read_tags), aliases=("language",)),
        Column("organisation", parsers.NAME, aliases=("organization",)),
        Column("repeat", parsers.whole_number(1, MOST_REPEATS)),
    ]


class Guest(NamedTuple):
    email: str
    roles: list[str]
    languages: list[str]
    organisation: Organisation | None

    def has(self, roles: Sequence[str], place: Any) -> bool:
        """Whether these roles, with an affiliation or invitation, give all that the row asks."""
        placed = not self.organisation or self.organisation == place.organisation
        return placed and {*self.roles} <= {*roles} and {*self.languages} <= {*place.languages}


class InvitationImport(AuditImport):
    columns = _columns(())

    def own_columns(self) -> Sequence[Column]:
        return _columns(list(self.audit.language_set.values_list("tag", flat=True)))

    @property
    def by_email(self) -> bool:
        return bool(self.options.get("by_email"))

    def check(self) -> Report:
        require(self.actor, Permission.MANAGE, self.audit)
        everyone = self._read()
        held: dict[str, list[tuple[Any, Any]]] = defaultdict(list)
        for member in members_of(self.audit):
            held[member.user.email].append((member.roles, member.affiliation))
        for sent in filter(self._is_delivered, invitations.pending().filter(audit=self.audit)):
            held[sent.email].append((sent.roles, sent))
        self.guests = [one for one in everyone if not any(one.has(*it) for it in held[one.email])]
        invitations.require_sendable(len(self.guests), by_email=self.by_email, actor=self.actor)
        invited = {guest.email for guest in self.guests}
        summary = _("People in this table: %(all)s. New invitations: %(new)s.")
        return Report(
            summary % {"all": len(everyone), "new": len(invited)},
            {
                _("Invited as leads"): [one.email for one in self.guests if Role.LEAD in one.roles],
                _("New or changed organisations"): [one.name for one in self.changed.values()],
                _("In the team or invited already"): [
                    one.email for one in everyone if one.email not in invited
                ],
            },
        )

    def apply(self, job: Job) -> dict[str, Any]:
        policies.lock(self.audit)
        summary = self.check().summary  # again, since the team may have changed
        for organisation in self.changed.values():
            organisations.save_organisation(organisation, actor=self.actor)
        sending: dict[str, Any] = {"by_email": self.by_email, "listed": True, "actor": self.actor}
        for guest in self.guests:
            invitations.invite(self.audit, **guest._asdict(), **sending)
        url = reverse("audits:team", args=[self.audit.slug])
        return {"invited": len(self.guests), "message": summary, "url": url}

    def _is_delivered(self, invitation: Invitation) -> bool:
        """In the way that is asked for now, so that a table whose mail fails can give links."""
        if self.by_email:
            return invitation.mail_state not in (None, MailState.FAILED)
        return invitations.listed_link(invitation, self.actor) is not None

    def _read(self) -> list[Guest]:
        table = check_table(self.source, self.own_columns(), **self.layout)
        if table.rows.height > MOST_ROWS:
            remedy = Phrase(N_("A table can have %(most)s rows. Split it."), most=MOST_ROWS)
            raise BadInput(Fault(table.file, remedy))
        self.known = {fold(one.name): one for one in self.audit.organisations.all()}
        self.changed: dict[str, Organisation] = {}
        self.counts = organisations.repeats_by_language(self.audit)
        guests = []
        for row, email, roles, languages, name, repeat in table.accepted().rows():
            try:
                organisation = self._organisation(name) if name else None
                if repeat:
                    self._give_repeat(organisation, languages, repeat)
                if Role.COORDINATOR in roles and not organisation:
                    raise ValidationError(_("A coordinator needs an organisation."))
                if not in_order(roles):
                    raise ValidationError(_("Choose at least one role."))
            except ValidationError as error:
                table.faults.append(Fault(table.file, error.messages[0], row))
            else:
                guests.append(Guest(email, roles, languages or [], organisation))
        table.accepted()
        return guests

    def _organisation(self, name: str) -> Organisation:
        if fold(name) not in self.known:
            ProhibitNullCharactersValidator()(name)
            new = Organisation(audit=self.audit, name=" ".join(name.split()))
            new.clean_fields(exclude=["audit"])
            self.known[fold(name)] = self.changed[fold(name)] = new
        return self.known[fold(name)]

    def _give_repeat(self, owner: Organisation | None, tags: list[str] | None, repeat: int) -> None:
        if not (owner and tags):
            raise ValidationError(_("A repeat needs an organisation and a language."))
        for tag in tags:
            if owner.repeats.get(tag, repeat) != repeat:
                raise ValidationError(_("This organisation has another repeat in this language."))
            if tag not in owner.repeats:
                organisations.require_free_repeat(tag, repeat, self.counts, self.known.values())
                owner.repeats[tag] = repeat
                self.changed[fold(owner.name)] = owner


def link_rows(audit: Audit, reader: User) -> Iterator[tuple[str, ...]]:
    """The reader's open invitations from tables, unless they went by e-mail."""
    for one in invitations.pending().filter(audit=audit, invited_by=reader):
        if link := invitations.listed_link(one, reader):
            place = "; ".join(one.roles), "; ".join(one.languages), str(one.organisation or "")
            yield one.email, *place, link, one.expires_at.isoformat(timespec="seconds")


def links_download(audit: Audit, extension: str, *, actor: User) -> StreamingHttpResponse:
    require(actor, Permission.MANAGE, audit)
    header = ("email", "roles", "languages", "organisation", "link", "expires_at")
    download = table_download("invitations", extension, header, list(link_rows(audit, actor)))
    add_never_cache_headers(download)
    return download
