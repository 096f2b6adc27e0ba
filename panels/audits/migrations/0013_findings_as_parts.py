from django.apps.registry import Apps
from django.db import migrations


def outdate_figures(apps: Apps, schema_editor: object) -> None:
    apps.get_model("audits", "Snapshot").objects.update(ledger_length=0)


class Migration(migrations.Migration):
    dependencies = [("audits", "0012_criteria")]

    operations = [
        migrations.RemoveField(model_name="snapshot", name="findings"),
        migrations.RunPython(outdate_figures, migrations.RunPython.noop),
    ]
