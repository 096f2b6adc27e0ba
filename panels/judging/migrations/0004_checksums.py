from collections.abc import Iterator
from itertools import groupby
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models import Q, Value
from django.db.models.functions import Concat

import panels.core.database.checksums
from panels.core.database.bulk import fill_checksums
from panels.judging.verdicts import Mark, Verdict, plans_of
from panels.tables.batches import batched


def fill(apps: Any, schema_editor: Any) -> None:
    observation = apps.get_model("fieldwork", "Observation")
    imported = Q(origin="import", early_verdict=None, verdict_withdrawn=False)
    arrived = observation.objects.filter(imported | Q(outcome="ACCESS_FAILURE"))
    comma = Value(",")
    without_verdict = Concat(Value(",,,"), "invalid")
    observation.objects.update(received=without_verdict)
    arrived.update(received=Concat("outcome", comma, "error", comma, "drift", comma, "invalid"))
    for audit in apps.get_model("audits", "Audit").objects.all():
        for keys in batched(list(_explained_by_ratings(audit, arrived)), 500):
            observation.objects.filter(pk__in=keys).update(received=without_verdict)
    fill_checksums(observation)
    for name in ("Closure", "EarlyVerdict", "Rating", "Reopening"):
        fill_checksums(apps.get_model("judging", name))


def _explained_by_ratings(audit: Any, answers: Any) -> Iterator[int]:
    """Nothing says whether such a verdict came with the file, so it is taken as the judges'."""
    plans = plans_of(audit)
    ratings = audit.ratings.filter(observation__in=answers, replaced_by=None)
    codes = ("outcome", "error", "drift")
    of_answer = [f"observation__{name}" for name in ("pk", "code", "language", *codes)]
    rows = ratings.order_by("observation", "pk").values_list(*of_answer, *codes, "stage")
    for (key, code, language, *verdict), group in groupby(rows.iterator(), lambda row: row[:6]):
        marks = [Mark(*row[6:]) for row in group]
        given = (plans[language].verdict(code, marks[:n]) for n in range(1, len(marks) + 1))
        if Verdict(*verdict) in given:
            yield key


class Migration(migrations.Migration):
    dependencies = [
        ("fieldwork", "0005_checksums"),
        ("judging", "0003_judging_stored_so_far"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="closure",
            name="checksum",
            field=panels.core.database.checksums.Checksum(covers=("language", "reason", "waves")),
        ),
        migrations.AddField(
            model_name="earlyverdict",
            name="checksum",
            field=panels.core.database.checksums.Checksum(covers=("observation",)),
        ),
        migrations.AddField(
            model_name="rating",
            name="checksum",
            field=panels.core.database.checksums.Checksum(
                covers=(
                    "observation",
                    "judge",
                    "judge_label",
                    "judge_key",
                    "stage",
                    "replaces",
                    "outcome",
                    "error",
                    "drift",
                    "fact",
                )
            ),
        ),
        migrations.AddField(
            model_name="recusal",
            name="checksum",
            field=panels.core.database.checksums.Checksum(covers=("rating",)),
        ),
        migrations.AddField(
            model_name="reopening",
            name="checksum",
            field=panels.core.database.checksums.Checksum(covers=("observation", "last_rating")),
        ),
        migrations.AlterField(
            model_name="closure",
            name="made_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
