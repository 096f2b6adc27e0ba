from typing import Any

from django.db import migrations


def recompute(apps: Any, schema_editor: object) -> None:
    """A recompute finds out whether a published card is out of date."""
    snapshots = apps.get_model("audits", "Snapshot").objects
    snapshots.filter(audit__cards__isnull=False).update(ledger_length=0)


class Migration(migrations.Migration):
    dependencies = [("cards", "0002_corrected_studies")]
    operations = [migrations.RunPython(recompute, migrations.RunPython.noop)]
