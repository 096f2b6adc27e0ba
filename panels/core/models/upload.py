from uuid import uuid4

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from panels.method.source import Source


class Upload(models.Model):
    """A file between its preview and its import. It is not kept afterwards."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=200)
    options = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"uploads/{self.pk.hex}"

    @property
    def source(self) -> Source:
        size = default_storage.size(self.path)
        encoding = self.options.get("encoding")
        return Source(self.name, size, lambda: default_storage.open(self.path), encoding=encoding)
