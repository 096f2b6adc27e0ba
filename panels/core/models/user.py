from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from panels.core.guards import NO_DELETE


class User(AbstractBaseUser):
    """Deactivated, never deleted: records name who made them."""

    email = models.EmailField(_("e-mail address"), unique=True)
    name = models.CharField(_("name"), max_length=150)
    is_active = models.BooleanField(_("active"), default=True)
    is_staff = models.BooleanField(_("administers the site"), default=False)
    may_create_audits = models.BooleanField(_("may start audits"), default=False)
    history = HistoricalRecords(excluded_fields=["password", "last_login"])

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()
    guards = (NO_DELETE,)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="one_user_for_an_address")]

    def __str__(self) -> str:
        return self.name
