"""Brings what is derived from stored answers up to date. No answer changes."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Manager

from panels.method.spelling import loose

BATCH = 200


def fold_for_search(apps: Apps, schema_editor: object) -> None:
    texts = apps.get_model("fieldwork", "ObservationText").objects
    rows, last = texts.order_by("pk").values_list("pk", "answer", "folded"), 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        for last, answer, folded in batch:
            if not answer.isascii() and (searched := loose(answer)) != folded:
                texts.filter(pk=last).update(folded=searched)


def set_spare_answers_aside(apps: Apps, schema_editor: object) -> None:
    """Of a slot's answers to a prompt, the first that is valid or has a valid correction counts."""
    observations = apps.get_model("fieldwork", "Observation").objects
    taken = set()
    for seen in list(observations.filter(slot__turn__gt=0).order_by("code")):
        place = (seen.slot_id, seen.prompt_id)
        if place in taken and not seen.invalid:
            observations.filter(pk=seen.pk).update(invalid="DUPLICATE")
        elif not seen.invalid or _is_corrected(observations, seen):
            taken.add(place)


def _is_corrected(observations: Manager[Any], seen: Any) -> bool:
    theirs = observations.filter(participant=seen.participant_id, wave=seen.wave, panel=seen.panel)
    prompt = theirs.filter(pk=seen.pk).values("text__prompt")
    return theirs.filter(slot=None, invalid="", text__prompt__in=prompt).exists()


def outdate_figures(apps: Apps, schema_editor: object) -> None:
    apps.get_model("audits", "Snapshot").objects.update(ledger_length=0)


class Migration(migrations.Migration):
    dependencies = [("fieldwork", "0002_observation_asker")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fold_for_search, set_spare_answers_aside, outdate_figures)
    ]
