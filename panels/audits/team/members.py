"""Roles in an audit. They are not part of the design, so they can change after the freeze."""

from collections.abc import Collection, Set
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Affiliation, Audit, Invitation, Membership, Role
from panels.audits.permissions import Permission, require
from panels.audits.team.organisations import affiliate, require_fitting
from panels.core import editing
from panels.core.errors import Conflict, Refused
from panels.core.models import User
from panels.core.names import alphabetical


@dataclass(frozen=True)
class Member:
    user: User
    roles: list[Role]
    affiliation: Affiliation
    # It grows with each change to either, so that saving over one unseen is a conflict.
    revision: int


def members_of(audit: Audit) -> list[Member]:
    held = audit.memberships.select_related("user").order_by("user")
    changes = Membership.history.filter(audit=audit).order_by("history_id")
    revisions = dict(changes.values_list("user", "history_id"))
    affiliations = {one.user_id: one for one in audit.affiliations.select_related("organisation")}
    members = []
    for user, rows in groupby(held, key=lambda row: row.user):
        stored = affiliations.get(user.pk)
        revision = revisions.get(user.pk, 0) + (stored.revision + 1 if stored else 0)
        affiliation = stored or Affiliation(audit=audit, user=user)
        members.append(Member(user, in_order([row.role for row in rows]), affiliation, revision))
    return sorted(members, key=lambda member: alphabetical(member.user.name))


def get_member(audit: Audit, user_id: int) -> Member:
    for member in members_of(audit):
        if member.user.pk == user_id:
            return member
    raise Http404


def in_order(roles: Collection[str]) -> list[Role]:
    return [role for role in Role if role in roles]


def active_leads() -> QuerySet[Membership]:
    return Membership.objects.filter(role=Role.LEAD, user__is_active=True)


@transaction.atomic
def set_roles(
    audit: Audit,
    user: User,
    roles: Collection[str],
    *,
    actor: User,
    revision: int | None = None,
    **affiliation: Any,
) -> None:
    """Replace a member's roles; with none they leave. Only an invitation brings someone in.

    Their `organisation` and `languages` stay unless they are given.
    """
    policies.lock(audit)  # before the check, or two leads could remove each other
    require(actor, Permission.MANAGE, audit)
    member = get_member(audit, user.pk)
    if revision not in (None, member.revision):
        raise Conflict(member.revision)
    if Role.LEAD not in roles:
        require_another_lead(audit, user)
    organisation = affiliation.get("organisation", member.affiliation.organisation)
    require_fitting(audit, roles, organisation, affiliation.get("languages", ()))
    languages = affiliation.get("languages", member.affiliation.languages)
    if affiliate(member.affiliation, organisation, languages, actor=actor):
        # Or a link that is still open would move them back.
        Invitation.live().filter(audit=audit, email=user.email).update(organisation=organisation)
        audit.log("team.affiliation_changed", actor=actor, user=user.pk)
    if in_order(roles) == member.roles:
        return
    for membership in audit.memberships.filter(user=user).exclude(role__in=roles):
        editing.delete(membership, actor=actor)
    add_roles(audit, user, roles, actor=actor)
    _narrow_invitations(audit, user, set(member.roles if roles else Role) - set(roles))
    kind = "team.roles_changed" if roles else "team.member_removed"
    audit.log(kind, actor=actor, user=user.pk, roles=[role.value for role in in_order(roles)])


def require_another_lead(audit: Audit, user: User) -> None:
    if not active_leads().filter(audit=audit).exclude(user=user).exists():
        raise Refused(_("An audit needs a lead. Make someone else a lead first."))


def add_roles(
    audit: Audit, user: User, roles: Collection[str], *, actor: User, reason: str = ""
) -> None:
    """For an action that has locked the audit, and writes to its ledger."""
    held = set(audit.memberships.filter(user=user).values_list("role", flat=True))
    for role in in_order(set(roles) - held):
        editing.save(Membership(audit=audit, user=user, role=role), actor=actor, reason=reason)


def tell_their_audits(user: User, kind: str, actor: User, **details: str) -> None:
    for audit in Audit.objects.filter(memberships__user=user).distinct().order_by("pk"):
        audit.log(kind, actor=actor, user=user.pk, **details)


def _narrow_invitations(audit: Audit, user: User, lost: Set[str]) -> None:
    """No link that is still open gives back what was taken away."""
    live = Invitation.live().filter(audit=audit)
    for invitation in live.filter(email=user.email):
        invitation.roles = [role for role in invitation.roles if role not in lost]
        invitation.save(update_fields=["roles"])
        if not invitation.roles:
            invitation.end()
    if Role.LEAD in lost:  # Those that they sent would work again if they ever led again.
        live.filter(invited_by=user).update(ended_at=timezone.now())
