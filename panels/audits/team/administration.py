"""What the site's administrators do. Whatever could open an audit to them is in its ledger."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit, Invitation, Role
from panels.audits.reasons import check_reason
from panels.audits.team.members import active_leads, add_roles, tell_their_audits
from panels.core.accounts.links import reset_link
from panels.core.errors import Refused
from panels.core.models import User

ACCESS = ("is_active", "is_staff", "may_create_audits")


def require_administrator(actor: User) -> None:
    if not (actor.is_staff and actor.is_active):
        raise PermissionDenied(_("Only the site's administrators can do this."))


def lock_accounts(user: User, actor: User) -> dict[int, User]:
    """Both, or two administrators could remove each other."""
    rows = User.objects.select_for_update(no_key=True).order_by("pk")
    return {row.pk: row for row in rows.filter(pk__in=[user.pk, actor.pk])}


@transaction.atomic
def set_access(user: User, *, actor: User, **access: bool) -> User:
    """Change any of the fields in `ACCESS`."""
    stored = lock_accounts(user, actor)
    require_administrator(stored[actor.pk])
    user = stored[user.pk]
    was_active, could_create = user.is_active, user.may_create_audits
    for field in ACCESS:
        setattr(user, field, access.get(field, getattr(user, field)))
    if user == actor and not (user.is_active and user.is_staff):
        raise Refused(_("Ask another administrator to take your own access away."))
    invitations = Invitation.live()
    if not user.is_active:
        user.keys_valid_from = now = timezone.now()
        invitations.filter(Q(email=user.email) | Q(invited_by=user)).update(ended_at=now)
    if could_create and not user.may_create_audits:
        invitations.filter(email=user.email).update(may_create_audits=False)
    vars(user).update(_history_user=actor)
    user.save()
    if user.is_active != was_active:
        kind = "team.member_reactivated" if user.is_active else "team.member_deactivated"
        tell_their_audits(user, kind, actor)
    return user


def require_active(user: User) -> None:
    if not user.is_active:
        raise Refused(_("Make the account active first."))


@transaction.atomic
def issue_reset_link(user: User, *, actor: User) -> str:
    require_administrator(actor)
    require_active(user)
    tell_their_audits(user, "team.reset_link_issued", actor)
    return reset_link(user)


def audits_without_lead() -> QuerySet[Audit]:
    return Audit.objects.exclude(pk__in=active_leads().values("audit")).order_by("pk")


@transaction.atomic
def appoint_lead(audit: Audit, user: User, *, reason: str, actor: User) -> None:
    require_administrator(actor)
    policies.lock(audit)
    if not audits_without_lead().filter(pk=audit.pk).exists():
        raise Refused(_("This audit has a lead, who manages its team."))
    if not user.is_active:
        raise ValidationError({"user": _("Choose someone whose account is active.")})
    check_reason(reason, if_missing=_("Give the reason."))
    add_roles(audit, user, [Role.LEAD], actor=actor, reason=reason)
    audit.log("team.lead_appointed_by_administrator", actor=actor, user=user.pk)
