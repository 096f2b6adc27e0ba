"""Writing the verdicts of many answers. Call these inside an action that logs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import F, QuerySet

from panels.core.database.bulk import Among, key_batches
from panels.fieldwork.models import Observation
from panels.judging.models import EarlyVerdict
from panels.judging.verdicts import Verdict

BATCH = 900


def verdict_fields(verdict: Verdict | None) -> dict[str, object]:
    """With None, an observation loses the verdict that it has, and awaits judges again."""
    if verdict is None:
        return {
            "awaits_judges": True,
            "verdict_withdrawn": True,
            **dict.fromkeys(Verdict._fields, ""),
        }
    return {"awaits_judges": False, **dict(zip(Verdict._fields, verdict, strict=True))}


def write_verdict(observations: QuerySet[Observation], verdict: Verdict | None) -> None:
    EarlyVerdict.objects.filter(observation__in=observations).delete()
    observations.update(**verdict_fields(verdict))


def write_verdicts(verdicts: Mapping[int, Verdict | None], *, early: bool = False) -> None:
    """By the answer's key. `early` marks them as given before the ratings were complete."""
    by_verdict = defaultdict(list)
    for key, verdict in verdicts.items():
        by_verdict[verdict].append(key)
    for verdict, keys in by_verdict.items():
        write_verdict(Observation.objects.filter(Among(F("pk"), keys)), verdict)
    if early:
        EarlyVerdict.objects.bulk_create(EarlyVerdict(observation_id=key) for key in verdicts)


def locked_batches(observations: QuerySet[Observation]) -> Iterator[QuerySet[Observation]]:
    locked = observations.select_for_update(no_key=True, of=["self"])
    return (Observation.objects.filter(pk__in=ids) for ids in key_batches(locked, BATCH))
