from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import panels.core.database.checksums
from panels.core.database.bulk import fill_checksums


def fill(apps: Any, schema_editor: Any) -> None:
    fill_checksums(apps.get_model("judging", "Closure"))
    fill_checksums(apps.get_model("judging", "Rating"))
    fill_checksums(apps.get_model("judging", "Reopening"))


class Migration(migrations.Migration):
    dependencies = [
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
