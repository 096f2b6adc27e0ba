import json
from functools import cached_property

from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from geo1000.cards.compute import Card
from panels.audits.models import Audit
from panels.core.guards import APPEND_ONLY
from panels.core.models import User


class StoredCard(models.Model):
    # Text, since PostgreSQL's JSON type would reorder keys and so change the card's digest.
    card_json = models.TextField()

    guards = APPEND_ONLY

    class Meta:
        abstract = True

    @cached_property
    def card(self) -> Card:
        card: Card = json.loads(self.card_json)
        return card


class LoadedStudy(StoredCard):
    """A finished study's files as one zip, and the card that they gave."""

    audit = models.OneToOneField(Audit, models.PROTECT, related_name="loaded_study")
    file = models.FileField(upload_to="studies")
    digest = models.CharField(max_length=64, help_text="SHA-256 of the file")
    loaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    loaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # For each person, so that loading a study never reveals someone else's audit of it.
            models.UniqueConstraint(
                "digest",
                Coalesce("loaded_by", 0, output_field=models.BigIntegerField()),
                name="a_study_is_loaded_once",
            )
        ]

    def __str__(self) -> str:
        return self.digest


class PublishedCard(StoredCard):
    """One public version of an audit's card. A correction is the next version."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="cards")
    version = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, help_text="SHA-256 of card.json as it is served")
    published_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint("audit", "version", name="one_card_of_a_version")]

    def __str__(self) -> str:
        return f"{self.audit.slug} v{self.version}"

    def get_absolute_url(self) -> str:
        return reverse("cards:version", args=[self.audit.slug, self.version])
