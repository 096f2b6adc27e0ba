from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import Audit
from panels.core.models import Editable, User
from panels.core.names import by_name, language_name


class Role(models.TextChoices):
    LEAD = "lead", _("Lead")
    AUDITOR = "auditor", _("Auditor")
    JUDGE = "judge", _("Judge")
    REVIEWER = "reviewer", _("Reviewer")
    VIEWER = "viewer", _("Viewer")
    COORDINATOR = "coordinator", _("Coordinator")


class Membership(Editable):
    """One role of one person in one audit."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(
        User, models.PROTECT, related_name="memberships", verbose_name=_("person")
    )
    role = models.CharField(_("role"), max_length=12, choices=Role)

    class Meta:
        verbose_name = _("role")
        constraints = [models.UniqueConstraint("audit", "user", "role", name="a_role_is_held_once")]

    def __str__(self) -> str:
        return f"{self.user}: {self.get_role_display()}"


class Organisation(Editable):
    """A partner that brings people to an audit, such as one broadcaster among several."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="organisations")
    name = models.CharField(_("name"), max_length=150)
    # By language, the one repeat of a question audit that only its auditors ask.
    repeats = models.JSONField(_("own repeats"), default=dict, blank=True)

    class Meta:
        verbose_name = _("organisation")

    def __str__(self) -> str:
        return self.name

    @property
    def named_repeats(self) -> list[tuple[str, int]]:
        tags = by_name(self.repeats, language_name)
        return [(language_name(tag), self.repeats[tag]) for tag in tags]


class Affiliation(Editable):
    """Whom a member came with, and for which languages. A judge still declares their own."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="affiliations")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("person"))
    organisation = models.ForeignKey(
        Organisation,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="affiliations",
        verbose_name=_("organisation"),
    )
    languages = models.JSONField(_("languages"), default=list, blank=True)

    class Meta:
        verbose_name = _("affiliation")
        constraints = [models.UniqueConstraint("audit", "user", name="one_affiliation_a_member")]

    def __str__(self) -> str:
        return str(self.user)
