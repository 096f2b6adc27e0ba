from typing import Any

from django.db import migrations

import panels.core.database.checksums
from panels.core.database.bulk import fill_checksums


def fill(apps: Any, schema_editor: Any) -> None:
    fill_checksums(apps.get_model("sentinels", "Step"))


class Migration(migrations.Migration):
    dependencies = [
        ("sentinels", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="step",
            name="checksum",
            field=panels.core.database.checksums.Checksum(covers=("escalation", "kind", "details")),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
