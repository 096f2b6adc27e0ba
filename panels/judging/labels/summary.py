"""What a wave's labels say before people have checked them: counts, and no score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q

from panels.audits.models import Audit
from panels.core.models import User
from panels.judging.blinding import settled_waves, visible_labels
from panels.judging.labels.drawing import checks_of
from panels.judging.labels.storing import labellable
from panels.judging.models import Label
from panels.judging.verdicts import FAULTY
from panels.method.vocabulary import SCORED, Outcome


@dataclass(frozen=True)
class WaveLabels:
    """Totals only, which a judge may see too."""

    wave: int
    closed: bool
    answers: int
    labels: dict[str, int]
    budget: int | None
    checks: int | None
    waiting_checks: int | None
    settled: bool
    waived: bool
    opened: list[str]

    @property
    def labelled(self) -> int:
        return sum(self.labels.values())

    @property
    def faulty(self) -> int:
        return sum(self.labels[outcome] for outcome in FAULTY)


def wave_labels(audit: Audit, number: int, reader: User) -> WaveLabels:
    labels = Label.objects.filter(observation__audit=audit, observation__wave=number)
    counts = dict(labels.values_list("outcome").annotate(Count("pk")))
    draw = audit.draws.filter(wave=number).first()
    waiting = checks_of(audit).filter(wave=number, awaits_judges=True)
    read = audit.labelreadings.filter(wave=number, reader=reader).order_by("language")
    return WaveLabels(
        wave=number,
        closed=audit.wave_set.filter(number=number, closed_at__isnull=False).exists(),
        answers=labellable(audit).filter(wave=number).count(),
        labels={outcome.value: counts.get(outcome, 0) for outcome in Outcome if outcome in SCORED},
        budget=draw.budget if draw else None,
        checks=draw.checks if draw else None,
        waiting_checks=waiting.count() if draw else None,
        settled=number in settled_waves(audit),
        waived=audit.waivers.filter(wave=number).exists(),
        opened=list(read.values_list("language", flat=True)),
    )


def labels_by_product(audit: Audit, wave: int, reader: User) -> list[Mapping[str, Any]]:
    """Of the labels that the reader may see."""
    labels = visible_labels(reader, audit).filter(
        observation__wave=wave, observation__invalid="", outcome__in=SCORED
    )
    return list(
        labels.values(product=F("observation__product__name"))
        .annotate(labelled=Count("*"), faulty=Count("pk", Q(outcome__in=FAULTY)))
        .order_by("product")
    )
