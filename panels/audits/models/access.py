"""Ways into the site other than a password."""

from datetime import timedelta
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import Audit
from panels.audits.models.team import Organisation, Role
from panels.core.database.guards import Guard, fixed_except
from panels.core.keys import site_link
from panels.core.mail import MailState, state_of
from panels.core.models import Job, Key, PersonalKey, User


class Invitation(Key):
    """To roles in an audit or, without an audit, only to the site."""

    email = models.EmailField(_("e-mail address"))
    audit = models.ForeignKey(Audit, models.PROTECT, null=True, blank=True, related_name="+")
    roles = models.JSONField(default=list, blank=True)
    organisation = models.ForeignKey(
        Organisation, models.PROTECT, null=True, blank=True, related_name="invitations"
    )
    languages = models.JSONField(default=list, blank=True)
    may_create_audits = models.BooleanField(_("may start audits"), default=False)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    mail_job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.email

    @property
    def mail_state(self) -> MailState | None:
        return state_of(self.mail_job) if self.mail_job else None

    @property
    def role_names(self) -> str:
        return ", ".join(str(role.label) for role in Role if role in self.roles)


class ApiToken(PersonalKey):
    """Acts as its user, within its scope."""

    class Scope(models.TextChoices):
        READ = "read", _("Read only")
        WRITE = "write", _("Read and write")

    name = models.CharField(_("name"), max_length=100)
    scope = models.CharField(_("access"), max_length=5, choices=Scope, default=Scope.READ)
    audit = models.ForeignKey(Audit, models.PROTECT, null=True, blank=True, related_name="+")
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class GuestLink(Key):
    """Shows one part of an audit to someone with no account, until it expires or is revoked.

    Its pages are `by_link.behind` its class. The actions that `give` and `end` it check the role
    and write the ledger.
    """

    class State(models.TextChoices):
        LIVE = "live", _("Works")
        EXPIRED = "expired", _("Expired")
        REVOKED = "revoked", _("Revoked")

    DEFAULT_DAYS, MOST_DAYS = 30, 365

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="+")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    guards = (
        *fixed_except("ended_at"),
        Guard("UPDATE", "A revoked link stays revoked.", when="OLD.ended_at IS NOT NULL"),
    )

    class Meta:
        abstract = True

    @classmethod
    def give(cls, route: str, days: int, **fields: Any) -> tuple[Self, str]:
        """With its whole address, which cannot be had again."""
        if not 1 <= days <= cls.MOST_DAYS:
            message = _("A link lasts from 1 to %(most)s days.") % {"most": cls.MOST_DAYS}
            raise ValidationError({"days": message})
        link, key = cls.issue(timedelta(days=days), **fields)
        return link, f"{site_link(route)}?key={key}"

    @property
    def state(self) -> State:
        if self.ended_at:
            return self.State.REVOKED
        return self.State.LIVE if self.expires_at > timezone.now() else self.State.EXPIRED
