"""What a study and its record hold of labels and checks.

A wave's labels enter the study when its last check has a verdict. Until then its answers stand as
not judged, so no figure, card or download can tell a judge a label or a chance.
"""

from collections import defaultdict
from typing import Any

import polars as pl
from django.db.models import QuerySet

from panels.audits.criteria.rubric import Rubric
from panels.audits.models import Audit
from panels.core.database.bulk import select_frame
from panels.judging.blinding import settled_waves
from panels.judging.labels.plan import instructions_of
from panels.judging.labels.vendors import same_vendor
from panels.judging.level_columns import spread_levels
from panels.judging.models import Label, Rating
from panels.method.figures.conduct import JudgeModel, WaveDraw
from panels.method.study import OBSERVATIONS_2, model_level_column

NO_CRITERIA = Rubric()
LABELLED = {
    "id": "observation__code",
    "model_outcome": "outcome",
    "check_chance": "observation__lot__chance",
    "checked": "observation__lot__checked",
}


def settled_labels(audit: Audit) -> QuerySet[Label]:
    waves = settled_waves(audit)
    return Label.objects.filter(observation__audit=audit, observation__wave__in=waves)


def with_labels(
    observations: pl.DataFrame, labels: QuerySet[Label], rubric: Rubric = NO_CRITERIA
) -> pl.DataFrame:
    """Of a completed study. Rows without one of these labels stay as they are."""
    given = select_frame(labels, LABELLED | ({"levels": "levels"} if rubric else {}))
    given = spread_levels(given, rubric, model_level_column).with_columns(
        pl.col("checked").str.contains("^[t1]"),  # as either database spells it
        pl.col("model_outcome").cast(OBSERVATIONS_2["model_outcome"]),
        pl.col("check_chance").cast(pl.Float64),
    )
    return observations.update(given, on="id")


def labelling_record(audit: Audit, last_wave: int) -> dict[str, Any]:
    """For the card's account of how the audit was run."""
    if not audit.assisted:
        return {}
    waves = [wave for wave in settled_waves(audit) if wave <= last_wave]
    secrets = dict(audit.drawsecrets.values_list("wave", "secret"))
    draws = audit.draws.filter(wave__in=waves).order_by("wave")
    return {
        "judge_models": _judge_models(audit, waves),
        "draws": [WaveDraw(one.wave, one.budget, secrets[one.wave]) for one in draws],
        "checks_not_blind": _checks_not_blind(audit, waves),
    }


def _judge_models(audit: Audit, waves: list[int]) -> list[JudgeModel]:
    connection = audit.connections.filter(product=None).first()
    by_model = defaultdict(list)
    for wave in waves:
        choice = connection.choice_in(wave) if connection else None
        by_model[(choice.provider, choice.model) if choice else ("", audit.label_model)].append(
            wave
        )
    return [
        JudgeModel(used, provider, model, instructions_of(audit), same_vendor(audit, model))
        for (provider, model), used in by_model.items()
    ]


def _checks_not_blind(audit: Audit, waves: list[int]) -> int:
    """Those with a rating that its judge made after opening the labels."""
    counted = Rating.objects.standing().filter(audit=audit).exclude(observation__lot__checked=False)
    return len(
        {
            key
            for reading in audit.labelreadings.filter(wave__in=waves).select_related("reader")
            for key in counted.by(reading.reader)
            .filter(observation__wave=reading.wave, observation__language=reading.language)
            .filter(made_at__gte=reading.made_at)
            .values_list("observation", flat=True)
        }
    )
