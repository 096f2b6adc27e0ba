from typing import Any

from django.db import migrations
from django.db.models import Case, Q, Value, When
from django.db.models.functions import Concat

import panels.core.database.checksums
from panels.core.database.bulk import fill_checksums


def fill(apps: Any, schema_editor: Any) -> None:
    observations = apps.get_model("fieldwork", "Observation").objects
    # A verdict that the team's own judges gave did not arrive with its answer.
    theirs = (
        apps.get_model("judging", "Rating").objects.filter(imported=False).values("observation")
    )
    arrived = Q(outcome="ACCESS_FAILURE") | (Q(origin="import") & ~Q(pk__in=theirs))
    comma = Value(",")
    verdict = Concat("outcome", comma, "error", comma, "drift", comma)
    observations.update(
        received=Concat(Case(When(arrived, then=verdict), default=Value(",,,")), "invalid")
    )
    fill_checksums(apps.get_model("fieldwork", "Observation"))
    fill_checksums(apps.get_model("fieldwork", "ValidityCheck"))


class Migration(migrations.Migration):
    dependencies = [("fieldwork", "0004_arrivals"), ("judging", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="observation",
            name="checksum",
            field=panels.core.database.checksums.Checksum(
                covers=(
                    "audit",
                    "code",
                    "participant",
                    "slot",
                    "wave",
                    "panel",
                    "country",
                    "language",
                    "prompt",
                    "observed_at",
                    "origin",
                    "asker",
                    "recorded_by",
                    "received",
                )
            ),
        ),
        migrations.AddField(
            model_name="observation",
            name="received",
            field=panels.core.database.checksums.FirstValues(
                covers=("outcome", "error", "drift", "invalid")
            ),
        ),
        migrations.AddField(
            model_name="validitycheck",
            name="checksum",
            field=panels.core.database.checksums.Checksum(
                covers=("observation", "reason", "result", "after_verdict", "independent")
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
