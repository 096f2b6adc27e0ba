"""Ways into the site other than a password."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.models.audit import Audit
from panels.audits.models.team import Role
from panels.core.mail import MailState, state_of
from panels.core.models import Job, Key, PersonalKey, User


class Invitation(Key):
    """To roles in an audit or, without an audit, only to the site."""

    email = models.EmailField(_("e-mail address"))
    audit = models.ForeignKey(Audit, models.PROTECT, null=True, blank=True, related_name="+")
    roles = models.JSONField(default=list, blank=True)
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
