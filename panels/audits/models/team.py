from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import Audit
from panels.core.models import Editable, User


class Role(models.TextChoices):
    LEAD = "lead", _("Lead")
    AUDITOR = "auditor", _("Auditor")
    JUDGE = "judge", _("Judge")
    REVIEWER = "reviewer", _("Reviewer")
    VIEWER = "viewer", _("Viewer")


class Membership(Editable):
    """One role of one person in one audit."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(
        User, models.PROTECT, related_name="memberships", verbose_name=_("person")
    )
    role = models.CharField(_("role"), max_length=10, choices=Role)

    class Meta:
        verbose_name = _("role")
        constraints = [models.UniqueConstraint("audit", "user", "role", name="a_role_is_held_once")]

    def __str__(self) -> str:
        return f"{self.user}: {self.get_role_display()}"
