"""Where each person asks a random few of the prompts, a file brings no others and no more."""

from collections import Counter, defaultdict
from functools import cache, partial

import polars as pl

from panels.audits.design.prompts import wordings
from panels.core.database.bulk import look_up
from panels.fieldwork.models import Assignment, Observation
from panels.method.draws.prompts import drawn_prompts
from panels.observations.imports.base import BY_AN_AUDITOR, VALID, RecordImport
from panels.tables.columns import ROW
from panels.tables.faults import N_, Phrase
from panels.tables.spelling import fold

Person = tuple[str, int, str]  # their pseudonym, in a wave and panel


def refuse_undrawn(run: RecordImport, people: dict[str, int]) -> None:
    """`people` are those known, by name. For anyone without a slot, only the number is known."""
    most = run.audit.prompts_per_person
    if most is None:
        return
    keys = pl.Series(list(people.values()), dtype=pl.Int64)
    drawn, answers = _drawn(run, keys), _answers(keys)
    undrawn, surplus = [], []
    rows = run.new.filter(VALID, ~BY_AN_AUDITOR)
    for number, name, wave, panel, prompt in rows.select(
        ROW, "participant", "wave", "panel", "prompt"
    ).iter_rows():
        person = (name, wave, panel)
        answers[person] += 1
        if person in drawn and fold(prompt or "") not in drawn[person]:
            undrawn.append(number)
        elif answers[person] > most:
            surplus.append(number)
    remedy = N_("This is not the wording of a prompt that was drawn for this participant’s slot.")
    run.refuse_rows(undrawn, "id", remedy)
    remedy = N_(
        "Each person asks %(most)s of the prompts in a wave, and this participant has more valid"
        " answers. Mark the extra ones invalid, or remove them."
    )
    run.refuse_rows(surplus, "id", Phrase(remedy, most=most))


def _drawn(run: RecordImport, people: pl.Series) -> dict[Person, set[str]]:
    audit, asked = run.audit, cache(partial(wordings, run.audit))
    places = Assignment.objects.values_list(
        *("participant__pseudonym", "slot__wave__number", "slot__panel"),
        *("slot__language", "slot__number"),
    )
    drawn: dict[Person, set[str]] = defaultdict(set)
    for name, wave, panel, language, slot in look_up(places, "participant", people):
        texts = drawn_prompts(asked(wave, language), audit.prompts_per_person, audit.seed, slot)
        drawn[name, wave, panel] |= {fold(one.text) for one in texts}
    return drawn


def _answers(people: pl.Series) -> Counter[Person]:
    valid = Observation.objects.filter(invalid="")
    rows = valid.values_list("participant__pseudonym", "wave", "panel")
    return Counter(look_up(rows, "participant", people))
