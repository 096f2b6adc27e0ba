from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from panels.core.database.guards import NO_DELETE


class Users(BaseUserManager["User"]):
    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return (email or "").strip().lower()

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=self.normalize_email(username))

    def create_user(self, email: str, name: str, password: str | None, **fields: Any) -> "User":
        user = self.model(email=self.normalize_email(email), name=name, **fields)
        user.set_password(password)
        user.full_clean()
        user.save()
        return user

    def create_superuser(self, email: str, name: str, password: str | None = None) -> "User":
        """An administrator of the site, who like anyone else needs a role to see an audit."""
        return self.create_user(email, name, password, is_staff=True, may_create_audits=True)


class User(AbstractBaseUser):
    """Deactivated, never deleted: records name who made them."""

    email = models.EmailField(_("e-mail address"), unique=True)
    name = models.CharField(_("name"), max_length=150)
    is_active = models.BooleanField(_("active"), default=True)
    is_staff = models.BooleanField(_("administers the site"), default=False)
    may_create_audits = models.BooleanField(_("may start audits"), default=False)
    is_demo = models.BooleanField(_("belongs to the demo"), default=False, editable=False)
    language = models.CharField(max_length=15, blank=True, editable=False)  # of their e-mails
    # With former addresses. An imported rating may know a judge by any of them.
    former_names = models.JSONField(default=list, blank=True, editable=False)
    # A new password or a deactivation voids every earlier session, API token and sign-in link.
    keys_valid_from = models.DateTimeField(default=timezone.now, editable=False)
    history = HistoricalRecords(
        excluded_fields=["password", "last_login", "language", "former_names"]
    )

    objects: ClassVar[Users] = Users()
    guards = (NO_DELETE,)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="one_user_for_an_address")]

    def __str__(self) -> str:
        return self.name

    def get_session_auth_hash(self) -> str:
        since = str(self.keys_valid_from.timestamp())
        return salted_hmac(since, super().get_session_auth_hash(), algorithm="sha256").hexdigest()
