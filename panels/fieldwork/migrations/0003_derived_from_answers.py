"""Brings what is derived from stored answers up to date. No answer changes."""

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations

from panels.tables.spelling import loose

BATCH = 200


def fold_for_search(apps: Apps, schema_editor: object) -> None:
    texts = apps.get_model("fieldwork", "ObservationText").objects
    rows, last = texts.order_by("pk").values_list("pk", "answer", "folded"), 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        for last, answer, folded in batch:
            if not answer.isascii() and (searched := loose(answer)) != folded:
                texts.filter(pk=last).update(folded=searched)


def queue_spare_answers(apps: Apps, schema_editor: object) -> None:
    """As a job, since a change of validity belongs in the ledger."""
    if apps.get_model("fieldwork", "Slot").objects.filter(turn__gt=0).exists():
        apps.get_model("core", "Job").objects.create(
            title="Setting double answers aside",
            function="upgrade.spares",
            arguments={},
            language=settings.LANGUAGE_CODE,
        )


def outdate_figures(apps: Apps, schema_editor: object) -> None:
    apps.get_model("audits", "Snapshot").objects.update(ledger_length=0)


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("fieldwork", "0002_observation_asker")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fold_for_search, queue_spare_answers, outdate_figures)
    ]
