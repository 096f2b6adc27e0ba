"""A stored question audit with 18,000 scored answers a wave."""

from collections.abc import Iterator
from random import Random
from typing import Any

import polars as pl
from django.db import transaction

from benchmarks.answers import judged_answers
from benchmarks.preparing.filling import analyze
from benchmarks.preparing.steps import cookie_of, new_lead, recompute_and_rest
from benchmarks.studies import LANGUAGES
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import Audit, ReferenceFact
from panels.audits.waves import close_wave, open_wave
from panels.core.database.bulk import insert_rows
from panels.core.models import Job, User
from panels.fieldwork.questions.planned import planned_answers
from panels.judging.labels.drawing import draw
from panels.judging.labels.reading import open_labels
from panels.judging.labels.storing import NewLabel, store_labels, unlabelled
from panels.judging.models import Rating
from panels.judging.models.rating import RatingText
from panels.method.links import number_of
from panels.observations.imports.storing import store_observations
from tests.factories import make_member
from tests.panels.judging.labels.helpers import ASSISTED
from tests.question_audits import make_question_draft

ENTITIES = [f"Entity {number}" for number in range(3)]
PRODUCTS = [f"Product {number}" for number in range(5)]
FAILING, CHECKS = 0.15, 1_500
TEXTS = [answer.answer for answer in judged_answers(1_000)]


def stored_monitor(waves: int, questions: int, assisted: bool) -> dict[str, Any]:
    """People judged every answer, or else a model labelled them and people checked a sample.

    Then the last wave's checks are only begun, and the lead has opened its labels.
    """
    lead = new_lead()
    wordings = {f"q{number}": f"Question {number} about {{entity}}?" for number in range(questions)}
    audit = make_question_draft(
        lead,
        products=PRODUCTS,
        entities=ENTITIES,
        languages=LANGUAGES[:12],
        questions=wordings | {"open": "Which should I choose?"},
        repeats=4,
        waves=waves,
        **(ASSISTED if assisted else {}),
    )
    for entity in audit.entities.all():
        for key in wordings:
            audit.referencefact_set.create(
                statement=f"Fact {key} of {entity}", source="A", entity=entity, questions=[key]
            )
    freeze(audit, actor=lead)
    for wave in audit.wave_set.all():
        with transaction.atomic():
            open_wave(wave, actor=lead)
            _fill(audit, wave.number, lead)
            close_wave(wave, reason="It is full.", actor=lead)
            if assisted:
                _label_and_check(audit, wave.number, lead, finish=wave.number < waves)
            _rate_failures(audit, wave.number)
    viewer = make_member(audit, "viewer")
    analyze()
    recompute_and_rest(audit)
    return {
        "slug": audit.slug,
        "viewer": cookie_of(viewer),
        "lead": cookie_of(lead),
        "answers": audit.observations.count(),
        "fact": audit.referencefact_set.latest("pk").pk,
        "page": number_of("site0.example/0"),
    }


def _fill(audit: Audit, wave: int, lead: User) -> None:
    empty = dict.fromkeys(("participant", "observed_at", "country", "invalid", "plan", "tags"))
    rows = pl.DataFrame(_answers(audit, wave), infer_schema_length=None).with_columns(**empty)
    store_observations(audit, rows.cast({"participant": pl.String}), {}, lead, Job())


def _facts() -> dict[tuple[int | None, str], int]:
    """By entity and question."""
    return {
        (entity, keys[0]): fact
        for fact, entity, keys in ReferenceFact.objects.values_list("pk", "entity", "questions")
        if keys
    }


def _label_and_check(audit: Audit, wave: int, lead: User, *, finish: bool) -> None:
    """The judges agree with each label."""
    random, facts = Random(wave), _facts()
    rows = unlabelled(audit, wave).values_list("pk", "entity", "prompt__name", "text__answer")
    labels = [
        NewLabel(key, "ISSUE", "FACT", facts[entity, question], text[:60], "A gloss")
        if random.random() < FAILING
        else NewLabel(key, "PASS")
        for key, entity, question, text in rows.order_by("pk")
    ]
    store_labels(audit, wave, labels, actor=None)
    draw(audit, wave, CHECKS, actor=lead)
    checks = audit.observations.filter(awaits_judges=True)
    errors = {"ISSUE": "FACT", "PASS": ""} if finish else {"ISSUE": "FACT"}
    for outcome, error in errors.items():
        checks.filter(label__outcome=outcome).update(
            outcome=outcome, error=error, drift="MATCHED_LANGUAGE", awaits_judges=False
        )
    if not finish:
        open_labels(audit, wave, LANGUAGES[:12], actor=lead)


def _rate_failures(audit: Audit, wave: int) -> None:
    """Each has a rating, which quotes it and cites a fact."""
    facts = _facts()
    failed = audit.observations.filter(wave=wave, outcome="ISSUE")
    alike = (audit.pk, True, "first", "ISSUE", "FACT", "MATCHED_LANGUAGE", "0")
    insert_rows(
        Rating,
        "audit imported judge_label outcome error drift digest observation fact".split(),  # noqa: SIM905
        [
            (*alike, key, facts[entity, question])
            for key, entity, question in failed.values_list("pk", "entity", "prompt__name")
        ],
    )
    rated = audit.ratings.filter(observation__wave=wave)
    claims = [
        (key, text[:60]) for key, text in rated.values_list("pk", "observation__text__answer")
    ]
    insert_rows(RatingText, ["rating", "claim"], claims)


def _answers(audit: Audit, wave: int) -> Iterator[dict[str, Any]]:
    random = Random(wave)
    for planned in planned_answers(audit, wave):
        scored = planned.asking.entity is not None and not audit.assisted
        wrong = scored and random.random() < FAILING
        yield {
            **planned.place._asdict(),
            "id": planned.code,
            "outcome": ("ISSUE" if wrong else "PASS") if scored else "",
            "error": "FACT" if wrong else "",
            "drift": "MATCHED_LANGUAGE" if scored else "",
            "awaits_judges": False,
            "model_label": f"{planned.product} {wave // 5}",
            "prompt": planned.asking.wording,
            "answer": f"{random.choice(TEXTS)} {random.choice(ENTITIES)} {planned.code}",
            "links": [f"https://site{random.randrange(30)}.example/{random.randrange(20)}"],
        }
