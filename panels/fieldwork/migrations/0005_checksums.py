from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import panels.core.database.checksums
from panels.core.database.bulk import fill_checksums


def fill(apps: Any, schema_editor: Any) -> None:
    """Observations follow in judging's migration, which knows where their verdicts came from."""
    fill_checksums(apps.get_model("fieldwork", "ValidityCheck"))


class Migration(migrations.Migration):
    dependencies = [
        ("fieldwork", "0004_arrivals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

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
        migrations.AlterField(
            model_name="validitycheck",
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
