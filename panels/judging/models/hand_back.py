from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.core.models import User
from panels.fieldwork.models import Observation


class HandBack(models.Model):
    """A judge left an answer to the others. Its id is that of the item that they had."""

    class Reason(models.TextChoices):
        TIE = "tie", _("I have a tie to this story or its subject")
        LANGUAGE = "language", _("I cannot read this language or dialect well enough")
        KNOWLEDGE = "knowledge", _("It needs knowledge that I lack")
        RECOGNISED = "recognised", _("I know which product wrote it")
        DISTRESS = "distress", _("It is distressing to read")
        OTHER = "other", _("Another reason")

    id = models.UUIDField(primary_key=True)
    observation = models.ForeignKey(
        Observation, models.PROTECT, related_name="hand_backs", db_index=False
    )
    judge = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.CharField(_("reason"), max_length=10, choices=Reason)
    made_at = models.DateTimeField(default=timezone.now)

    guards = APPEND_ONLY

    class Meta:
        constraints = [models.UniqueConstraint("observation", "judge", name="handed_back_once")]

    def __str__(self) -> str:
        return self.get_reason_display()


class HandBackNote(models.Model):
    """What an erasure removes, since it may quote the answer."""

    hand_back = models.OneToOneField(
        HandBack, models.PROTECT, primary_key=True, related_name="note"
    )
    text = models.TextField()

    guards = ERASABLE

    def __str__(self) -> str:
        return self.text
