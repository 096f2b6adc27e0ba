from django.conf import settings
from django.db import models
from django.utils import timezone


class KeptReply(models.Model):
    """The encrypted reply to a form, or to a POST that came with an idempotency key."""

    key = models.CharField(primary_key=True, max_length=64)
    request = models.CharField(max_length=64)
    sealed = models.TextField(blank=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
