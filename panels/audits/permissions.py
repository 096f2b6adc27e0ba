"""Who may act. Whatever is not granted here is denied, to the site's administrators too."""

from enum import Enum

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from panels.audits.models import Audit, Membership, Role
from panels.core.database.prepared import one_or_404, prepared
from panels.core.models import User


class Permission(Enum):
    READ_DESIGN = "read design"
    READ_RESULTS = "read results"
    READ_FIELDWORK = "read fieldwork"
    READ_HISTORY = "read history"
    MANAGE = "manage"
    CAPTURE = "capture"
    JUDGE = "judge"
    REVIEW = "review"
    PLAN_FIXES = "plan fixes"
    COORDINATE = "coordinate"


GRANTS = {
    # A judge must not learn the product, so to someone who only judges the audit does not exist.
    Permission.READ_DESIGN: {Role.LEAD, Role.AUDITOR, Role.REVIEWER, Role.VIEWER},
    Permission.READ_RESULTS: {Role.LEAD, Role.REVIEWER, Role.VIEWER},
    Permission.READ_FIELDWORK: {Role.LEAD, Role.AUDITOR, Role.REVIEWER},
    Permission.READ_HISTORY: {Role.LEAD, Role.REVIEWER},
    Permission.MANAGE: {Role.LEAD},
    Permission.CAPTURE: {Role.AUDITOR},
    Permission.JUDGE: {Role.JUDGE},
    Permission.REVIEW: {Role.REVIEWER},
    Permission.PLAN_FIXES: {Role.LEAD, Role.REVIEWER},
    Permission.COORDINATE: {Role.COORDINATOR},
}


def permissions_of(user: User, audit: Audit) -> set[Permission]:
    roles = {role for (role,) in _roles(user.pk, audit.pk)}
    return {permission for permission, granted in GRANTS.items() if granted & roles}


def require(actor: User, permission: Permission, audit: Audit) -> None:
    if permission not in permissions_of(actor, audit):
        raise denied(permission)


def denied(permission: Permission) -> PermissionDenied:
    roles = ", ".join(str(role.label) for role in Role if role in GRANTS[permission])
    return PermissionDenied(_("This needs one of these roles: %(roles)s.") % {"roles": roles})


def audits_for(
    user: User | int, permission: Permission = Permission.READ_DESIGN
) -> QuerySet[Audit]:
    held = Membership.objects.filter(user=user, role__in=GRANTS[permission])
    return Audit.objects.filter(pk__in=held.values("audit"))


def get_audit(user: User, slug: str) -> Audit:
    """An audit that the user may not see is one that does not exist."""
    return one_or_404(_visible_audit(user.pk, slug))


@prepared
def _roles(user_id: int, audit_id: int) -> QuerySet[Membership, tuple[str]]:
    held = Membership.objects.filter(user=user_id, user__is_active=True, audit=audit_id)
    return held.values_list("role")


@prepared
def _visible_audit(user_id: int, slug: str) -> QuerySet[Audit]:
    return audits_for(user_id).filter(slug=slug)
