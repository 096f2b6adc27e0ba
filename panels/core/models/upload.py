from dataclasses import replace
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from panels.core.storage import stored_file
from panels.tables.source import Source


class Upload(models.Model):
    """A file between its preview and its import. It is not kept afterwards."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=200)
    options = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    FOLDER = "uploads"

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"{self.FOLDER}/{self.pk.hex}"

    @property
    def source(self) -> Source:
        encoding, sheet = self.options.get("encoding"), self.options.get("sheet")
        return replace(stored_file(self.path), name=self.name, encoding=encoding, sheet=sheet)
