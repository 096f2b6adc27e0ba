from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from panels.core.database.prepared import prepared
from panels.core.keys import digest_of, new_key


class Key(models.Model):
    """A secret that expires. It is shown once, and found again by its digest."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    # When it was used up or revoked.
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @classmethod
    def issue(
        cls, lifetime: timedelta, *, prefix: str = "", key: str = "", **fields: Any
    ) -> tuple[Self, str]:
        key = key or prefix + new_key()
        record = cls(digest=digest_of(key), expires_at=timezone.now() + lifetime, **fields)
        record.full_clean()
        record.save()
        return record, key

    @classmethod
    def live(cls, now: datetime | None = None) -> models.QuerySet[Self]:
        return cls._default_manager.filter(ended_at=None, expires_at__gt=now or timezone.now())

    @classmethod
    def find(cls, key: str) -> Self | None:
        return next(iter(cls._finder()(digest_of(key), timezone.now())), None)

    @classmethod
    @cache
    def _finder(cls) -> Callable[[str, datetime], list[Any]]:
        return prepared(lambda digest, now: cls.live(now).filter(digest=digest))

    def end(self) -> bool:
        """True for only one of several callers, so that a link is used once."""
        unended = type(self)._default_manager.filter(pk=self.pk, ended_at=None)
        return bool(unended.update(ended_at=timezone.now()))


class SetupLink(Key):
    """Lets its holder become the first administrator."""

    def __str__(self) -> str:
        return f"Set-up link {self.pk}"


class PersonalKey(Key):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        abstract = True

    @classmethod
    def live(cls, now: datetime | None = None) -> models.QuerySet[Self]:
        valid_from = models.F("user__keys_valid_from")
        keys = super().live(now).filter(user__is_active=True, created_at__gte=valid_from)
        return keys.select_related("user")


class SignInLink(PersonalKey):
    """Stands in for a password, once."""

    def __str__(self) -> str:
        return f"Sign-in link {self.pk}"
