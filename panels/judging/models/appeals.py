"""A verdict that a vendor or an entity disputes. Here, "dispute" means one among judges."""

from typing import Any

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, Subquery, Value, When
from django.utils import timezone

from panels.audits.models import Audit
from panels.core.codes import choices
from panels.core.database.checksums import Checksum
from panels.core.database.guards import APPEND_ONLY, ERASABLE
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.models.rating import Rating
from panels.judging.models.rulings import Reopening
from panels.method.replies import FAILURES
from panels.method.vocabulary import DisputeState, Outcome, Party


class Appeals(models.QuerySet["Appeal"]):
    def with_state(self) -> models.QuerySet[Any]:
        """Each gains its `state`, and as `ruling` the outcome that the fresh judge gave."""
        rulings = Rating.objects.rulings().filter(item__appeal=OuterRef("pk"))
        sent_back = Reopening.objects.filter(
            observation=OuterRef("observation"), pk__gt=OuterRef("last_reopening")
        )
        stands = Q(~Exists(sent_back), observation__outcome__in=FAILURES, observation__invalid="")
        states = [
            (~stands, DisputeState.LAPSED),
            (Q(ruling=Outcome.PASS.value), DisputeState.UPHELD),
            (Q(ruling__isnull=False), DisputeState.REJECTED),
            (Q(unheard__isnull=False), DisputeState.UNHEARD),
            (Q(text__isnull=True), DisputeState.LAPSED),
        ]
        state = Case(
            *(When(holds, then=Value(name.value)) for holds, name in states),
            default=Value(DisputeState.WAITING.value),
        )
        return self.annotate(ruling=Subquery(rulings.values("outcome")[:1])).annotate(state=state)

    def waiting(self) -> models.QuerySet[Any]:
        return self.with_state().filter(state=DisputeState.WAITING.value)


class Appeal(models.Model):
    audit = models.ForeignKey(Audit, models.PROTECT, related_name="appeals")
    observation = models.ForeignKey(
        Observation, models.PROTECT, related_name="appeals", db_index=False
    )
    party = models.CharField(max_length=7, choices=choices(Party))
    outcome = models.CharField(max_length=14, choices=choices(Outcome), help_text="As disputed.")
    last_reopening = models.BigIntegerField(help_text="It lapses if the answer has a later one.")
    digest = models.CharField(max_length=64, help_text="Of the evidence, salted.")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("observation", "party", "outcome", "last_reopening", "digest"))

    objects = Appeals.as_manager()
    guards = APPEND_ONLY

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "observation", "party", "last_reopening", name="a_party_disputes_a_verdict_once"
            )
        ]

    def __str__(self) -> str:
        return f"Dispute {self.pk}"


class AppealText(models.Model):
    """What an erasure removes, since it may quote the answer."""

    appeal = models.OneToOneField(Appeal, models.PROTECT, primary_key=True, related_name="text")
    evidence = models.TextField()
    salt = models.CharField(max_length=32)

    guards = ERASABLE

    def __str__(self) -> str:
        return self.evidence


class UnheardAppeal(models.Model):
    """The lead closed it, because every judge of its language had seen the answer."""

    appeal = models.OneToOneField(Appeal, models.PROTECT, primary_key=True, related_name="unheard")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    checksum = Checksum(covers=("appeal",))

    guards = APPEND_ONLY

    def __str__(self) -> str:
        return str(self.appeal)
