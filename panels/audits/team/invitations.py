"""Invitations. Only the link admits anyone: an account gains nothing from its address alone.

So inviting never looks at who has an account, and whoever takes someone else's address does not
receive what is later meant for them.
"""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits import policies
from panels.audits.models import Audit, Invitation, Organisation
from panels.audits.permissions import GRANTS, Permission, require
from panels.audits.team.administration import require_administrator
from panels.audits.team.members import active_leads, add_roles, in_order
from panels.audits.team.organisations import affiliate, affiliation_of, require_fitting
from panels.core import mail
from panels.core.accounts.links import DeadLink
from panels.core.errors import Refused
from panels.core.keys import digest_of, site_link
from panels.core.models import User

LIFETIME = timedelta(days=7)
MOST_IN_A_DAY = 500
SUBJECT = gettext_lazy("You are invited to GEO-1000")


def pending() -> QuerySet[Invitation]:
    """An invitation lapses when its sender could no longer send it."""
    still_leads = active_leads().filter(audit=OuterRef("audit"), user=OuterRef("invited_by"))
    still_administers = Q(audit=None, invited_by__is_staff=True, invited_by__is_active=True)
    invitations = Invitation.live().filter(Exists(still_leads) | still_administers)
    return invitations.select_related("invited_by", "mail_job", "organisation").order_by("pk")


def find(key: str) -> Invitation | None:
    """With what earlier ones to its address grant. Later ones are not for an old link's holder."""
    invitation = pending().filter(digest=digest_of(key)).first()
    if invitation:
        together = _with_earlier(invitation)
        roles = in_order([role for one in together for role in one.roles])
        invitation.roles = [role.value for role in roles]
        invitation.may_create_audits = any(one.may_create_audits for one in together)
        invitation.languages = sorted({tag for one in together for tag in one.languages})
        named = [one.organisation for one in together if one.organisation]
        invitation.organisation = named[-1] if named else None
    return invitation


def audit_name(invitation: Invitation) -> str | None:
    """What the invited person may know the audit as: a judge must not learn the product."""
    if invitation.audit is None:
        return None
    may_know = GRANTS[Permission.READ_DESIGN].intersection(invitation.roles)
    return invitation.audit.name if may_know else invitation.audit.code_name


@transaction.atomic
def invite(
    audit: Audit | None,
    email: str,
    *,
    roles: Collection[str] = (),
    organisation: Organisation | None = None,
    languages: Collection[str] = (),
    may_create_audits: bool = False,
    by_email: bool = False,
    listed: bool = False,
    actor: User,
) -> tuple[Invitation, str | None]:
    """Gives the link too, unless it goes by e-mail. Earlier links to the address still work.

    If it is `listed`, its sender can have the link again from `listed_link`.
    """
    _require_inviter(actor, audit)
    if may_create_audits:
        require_administrator(actor)
    if audit and not in_order(roles):
        raise ValidationError({"roles": _("Choose at least one role.")})
    if audit:
        require_fitting(audit, roles, organisation, languages)
    require_sendable(1, by_email=by_email, actor=actor)
    email, now = User.objects.normalize_email(email), timezone.now()
    invitation, key = Invitation.issue(
        LIFETIME,
        key=_derived_key(email, now) if listed and not by_email else "",
        created_at=now,
        organisation=organisation,
        languages=sorted(set(languages)),
        email=email,
        audit=audit,
        roles=[role.value for role in in_order(roles)],
        may_create_audits=may_create_audits,
        invited_by=actor,
    )
    link = site_link("team:join", key)
    if by_email:
        context = {"invitation": invitation, "audit_name": audit_name(invitation), "link": link}
        body = render_to_string("team/invitation_mail.txt", context)
        invitation.mail_job = mail.send_mail(email, SUBJECT, body)
        invitation.save(update_fields=["mail_job"])
    _log(invitation, "team.invited", actor)
    return invitation, None if by_email else link


def require_sendable(count: int, *, by_email: bool, actor: User) -> None:
    if by_email and not mail.is_configured():
        raise Refused(_("This site sends no e-mail. Pass the link on yourself."))
    today = timezone.now() - timedelta(days=1)
    sent = Invitation.objects.filter(invited_by=actor, created_at__gt=today).count()
    if sent + count > MOST_IN_A_DAY:
        raise Refused(_("You can send %(most)s invitations a day.") % {"most": MOST_IN_A_DAY})


def listed_link(invitation: Invitation, reader: User) -> str | None:
    key = _derived_key(invitation.email, invitation.created_at)
    theirs = invitation.invited_by_id == reader.pk and digest_of(key) == invitation.digest
    return site_link("team:join", key) if theirs else None


def _derived_key(email: str, made_at: datetime) -> str:
    """It takes the site's secret key, so the database alone still holds no link."""
    made = f"{email} {made_at.astimezone(UTC).isoformat()}"
    return salted_hmac("invitation", made, algorithm="sha256").hexdigest()


@transaction.atomic
def revoke(invitation: Invitation, *, actor: User) -> None:
    _require_inviter(actor, invitation.audit)
    if not invitation.end():
        raise DeadLink
    _log(invitation, "team.invitation_revoked", actor)


@transaction.atomic
def accept(key: str, *, actor: User) -> None:
    invitation = _use(key)
    if actor.email != invitation.email:
        raise PermissionDenied(_("This invitation is for another e-mail address."))
    _admit(actor, invitation)


@transaction.atomic
def accept_with_new_account(key: str, *, name: str, password: str) -> User:
    invitation = _use(key)
    if User.objects.filter(email=invitation.email).exists():
        raise Refused(
            _(
                "This address cannot have a new account. If you have one, sign in. If you never "
                "made one, tell the site's administrator."
            )
        )
    user = User.objects.create_user(invitation.email, name, password)
    _admit(user, invitation)
    return user


def _use(key: str) -> Invitation:
    """A refusal later in the transaction gives the invitation back."""
    if (invitation := find(key)) and invitation.audit:
        policies.lock(invitation.audit)  # against a change of roles, which narrows invitations
        invitation = find(key)
    if not (invitation and invitation.end()):
        raise DeadLink
    _with_earlier(invitation).update(ended_at=timezone.now())
    return invitation


def _with_earlier(invitation: Invitation) -> QuerySet[Invitation]:
    return pending().filter(audit=invitation.audit, email=invitation.email, pk__lte=invitation.pk)


def _admit(user: User, invitation: Invitation) -> None:
    if invitation.may_create_audits:
        user.may_create_audits = True
        user.save(update_fields=["may_create_audits"])
    if invitation.audit:
        reason = _("Invited by %(name)s") % {"name": invitation.invited_by.name}
        add_roles(invitation.audit, user, invitation.roles, actor=user, reason=reason)
        held = affiliation_of(user, invitation.audit)
        organisation = invitation.organisation or held.organisation
        affiliate(held, organisation, [*held.languages, *invitation.languages], actor=user)
    _log(invitation, "team.joined", user)


def _require_inviter(actor: User, audit: Audit | None) -> None:
    if audit:
        require(actor, Permission.MANAGE, audit)
    else:
        require_administrator(actor)


def _log(invitation: Invitation, kind: str, actor: User) -> None:
    if invitation.audit:
        invitation.audit.log(kind, actor=actor, invitation=invitation.pk, roles=invitation.roles)
