"""Small question audits to test with."""

from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.creation import create_audit
from panels.audits.models import (
    Audit,
    Entity,
    Language,
    Product,
    Prompt,
    PromptText,
    ReferenceFact,
    Wave,
)
from panels.audits.waves import open_wave
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers

QUESTIONS = {"identity": "What does {entity} do?", "prices": "What does {entity} charge?"}


@transaction.atomic
def make_question_draft(
    lead,
    *,
    products=("Orion AI", "Vega Chat"),
    entities=("Example Instruments",),
    languages=("en", "tr"),
    questions=QUESTIONS,
    arrival=Product.Arrival.IMPORT,
    judging_plan=Language.JudgingPlan.SINGLE,
    waves=2,
    **fields,
):
    """A small design that is ready to freeze. A wording without `{entity}` is an open question."""
    defaults = {
        "name": "Monthly monitor",
        "study_kind": "questions",
        "owner": "Example Audit Office",
        "seed": 1,
        "repeats": 2,
        "judging_guide": "Compare the answer with the reference facts.",
    }
    audit = create_audit(Audit(**defaults | fields), actor=lead)
    for number in range(1, waves + 1):
        start = timezone.localdate() + timedelta(days=30 * (number - 1))
        Wave.objects.create(
            audit=audit, number=number, starts_on=start, ends_on=start + timedelta(days=4)
        )
    for name in products:
        Product.objects.create(audit=audit, name=name, arrival=arrival)
    for rank, name in enumerate(entities):
        Entity.objects.create(audit=audit, name=name, role="rival" if rank else "client")
    for tag in languages:
        Language.objects.create(audit=audit, tag=tag, judging_plan=judging_plan)
    for position, (name, wording) in enumerate(questions.items(), 1):
        question = Prompt.objects.create(
            audit=audit, name=name, position=position, is_open="{entity}" not in wording
        )
        for tag in languages:
            text = f"{wording} ({tag})"
            PromptText.objects.create(audit=audit, prompt=question, language=tag, text=text)
    ReferenceFact.objects.create(
        audit=audit,
        statement="Example Instruments makes telescopes and offers no legal services.",
        source="Company register",
        as_of=date(2026, 12, 1),
    )
    return audit


def make_question_audit(lead, **design):
    """A frozen question audit whose first wave is open."""
    audit = make_question_draft(lead, **design)
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    return audit


@transaction.atomic
def answer_all(audit, wave=1, text=lambda planned: f"It makes telescopes ({planned.repeat})."):
    """Fill the open wave as a connection would."""
    answers = [Answer(planned, text(planned)) for planned in missing_answers(audit, wave)]
    return store_answers(audit, answers, Observation.Origin.API, actor=None)
