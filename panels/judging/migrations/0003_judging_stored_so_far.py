"""Derive, for what is stored already, what the previous migration added."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import Case, Exists, OuterRef, Prefetch, Q, Value, When

from panels.judging.judge_names import name_key
from panels.judging.verdicts import Mark, Plan, Verdict, last_word
from panels.tables.batches import batched


def fold_names(apps: Any, schema_editor: Any) -> None:
    imported = apps.get_model("judging", "Rating").objects.filter(imported=True)
    for labels in batched(list(imported.values_list("judge_label", flat=True).distinct()), 200):
        keys = Case(*(When(judge_label=label, then=Value(name_key(label))) for label in labels))
        imported.filter(judge_label__in=labels).update(judge_key=keys)


def mark_early_verdicts(apps: Any, schema_editor: Any) -> None:
    """A closure kept only how many answers it ended. Find those that still have its verdict."""
    ended: dict[Any, Counter[str]] = defaultdict(Counter)
    latest = {}
    for closure in apps.get_model("judging", "Closure").objects.order_by("pk"):
        ended[closure.audit, closure.language].update(closure.waves)
        latest[closure.audit, closure.language] = closure.made_at
    early_verdict = apps.get_model("judging", "EarlyVerdict")
    for (audit, language), waves in ended.items():
        for wave, count in waves.items():
            keys = _ended_early(apps, audit, language, int(wave), latest[audit, language])[:count]
            early_verdict.objects.bulk_create(early_verdict(observation_id=key) for key in keys)


def _ended_early(apps: Any, audit: Any, language: str, wave: int, closed_at: datetime) -> list[int]:
    kind = audit.language_set.get(tag=language).judging_plan
    plan = Plan(kind, audit.seed, audit.double_rated_share)
    reopened = apps.get_model("judging", "Reopening").objects.filter(
        observation=OuterRef("observation"), last_rating__gte=OuterRef("pk")
    )
    standing = apps.get_model("judging", "Rating").objects.filter(
        ~Exists(reopened), Q(imported=False) | Q(made_at__lte=closed_at), replaced_by=None
    )
    answers = audit.observations.filter(
        language=language, wave=wave, awaits_judges=False, recorded_at__lte=closed_at
    ).prefetch_related(Prefetch("ratings", standing.order_by("pk")))
    found = []
    for answer in answers.iterator(2_000):
        ratings = list(answer.ratings.all())
        marks = [Mark(one.outcome, one.error, one.drift, one.stage) for one in ratings]
        verdict = Verdict(answer.outcome, answer.error, answer.drift)
        # Ratings that were imported after its verdict have no part in it.
        least = max((n for n, one in enumerate(ratings, 1) if not one.imported), default=0)
        given = [marks[:count] for count in range(least, len(marks) + 1)]
        complete = [plan.verdict(answer.code, some) for some in given]
        if verdict not in complete and verdict in map(last_word, given):
            # An imported answer may have brought the same verdict with it, so those come last.
            doubtful = answer.origin == "import" and not answer.verdict_withdrawn and not least
            found.append((doubtful, not ratings, answer.pk))
    return [key for *_doubts, key in sorted(found)]


def queue_recusals(apps: Any, schema_editor: Any) -> None:
    """As jobs, since a change of verdicts belongs in the ledger."""
    for declaration in apps.get_model("judging", "Declaration").objects.all():
        if declaration.has_conflict or "basic" in declaration.languages.values():
            apps.get_model("core", "Job").objects.create(
                title="Setting ratings aside",
                function="upgrade.recusal",
                arguments={"declaration": declaration.pk},
                language=settings.LANGUAGE_CODE,
            )


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("judging", "0002_recusals_and_early_verdicts")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fold_names, mark_early_verdicts, queue_recusals)
    ]
