"""The demo's question audit: three months of several assistants, on a company and its rival."""

import tomllib
from collections.abc import Iterator
from datetime import timedelta
from importlib.resources import files
from random import Random
from typing import Any

from django.utils import timezone

from geo1000.demo import review, script
from geo1000.demo.importing import import_rows
from geo1000.demo.script import Size
from geo1000.demo.team import Team, bring_in, declare_languages
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.starting.actions import start_audit
from geo1000.publishing import actions as publication
from geo1000.results.recompute import recompute
from languages.findings.fixes import save_fix
from languages.models import Fix
from panels.audits.design import drafts
from panels.audits.design.registration import show_registration
from panels.audits.facts.actions import store_facts
from panels.audits.models import Audit, Entity, Language, Product, ReferenceFact
from panels.audits.questions.additions import Additions, add_to_draft, new_language
from panels.audits.questions.rhythm import Rhythm, periods
from panels.audits.questions.wordings import Question
from panels.audits.waves import close_wave, open_wave, schedule_waves
from panels.core.models import User
from panels.fieldwork.questions.planned import PlannedAnswer, planned_answers
from panels.method.vocabulary import Drift, EntityRole, ErrorKind, Outcome, StudyKind
from panels.observations.imports.answers import AnswerImport
from panels.observations.imports.ratings import RatingImport

SLUG = "demo-monitor"
ENTITIES = {script.ENTITY: EntityRole.CLIENT, "Sample Optics": EntityRole.RIVAL}
QUESTIONS = tomllib.loads(files("geo1000.demo").joinpath("questions.toml").read_text("utf-8"))
CHOICE = QUESTIONS.pop("choice")
# For each wave, the model that is served and the share of its answers that are wrong.
PRODUCTS = {
    script.PRODUCT: [("fictional-1", 0.06)] * 3,
    "Imaginary Chatbot": [("imaginary-1", 0.40), ("imaginary-1", 0.40), ("imaginary-2", 0.10)],
    "Invented Search": [("invented-1", 0.33), ("invented-1", 0.33), ("invented-1", 0.62)],
}
WAVES = 3
# In one language, every product gives the client's old price until its page is corrected.
OUTDATED = (script.ENTITY, "price")
OLD_PRICES = "https://example.org/old-prices"
DOMAINS = dict(zip(ENTITIES, ("example.org", "example.net"), strict=True))
WEAK_LANGUAGE, WEAKER_BY = "tr", 1.6


def build_monitor(size: Size, team: Team) -> None:
    lead, random = team.lead, Random(script.SEED)  # noqa: S311
    audit = _design(size, lead)
    bring_in(team, audit)
    declare_languages(team, audit)
    freeze(audit, actor=lead)
    show_registration(audit, public=True, actor=lead)
    review.pass_gates(audit, team.reviewer)
    for wave in audit.wave_set.all():
        open_wave(wave, actor=lead)
        every = list(planned_answers(audit, wave.number))
        planned = [one for one in every if one.asking.entity]
        wrong = [random.random() < _chance_of_an_error(one, size) for one in planned]
        answers = list(map(_answer, planned, wrong))
        answers += [_advice(one) for one in every if not one.asking.entity]
        ratings = [row for pair in zip(planned, wrong, strict=True) for row in _ratings(*pair)]
        import_rows(AnswerImport, f"wave-{wave.number}-answers", answers, actor=lead, slug=SLUG)
        import_rows(RatingImport, f"wave-{wave.number}-ratings", ratings, actor=lead, slug=SLUG)
        close_wave(wave, actor=lead)
    _record_the_fix(audit, lead)
    publication.approve(publication.ask(audit, actor=lead), actor=team.reviewer)
    recompute(audit)


def _design(size: Size, lead: User) -> Audit:
    shape = size.monitor
    audit = Audit(
        slug=SLUG,
        study_kind=StudyKind.QUESTIONS.value,
        name=f"Demo: {script.ENTITY} and a rival, monthly",
        owner="Example Audit Office",
        synthetic=True,
        seed=script.SEED,
        repeats=shape.repeats,
        **size.thresholds,
    )
    start_audit(audit, actor=lead)
    audit.judging_guide = f"{script.NOTICE}\n\n{audit.judging_guide}"
    drafts.save_audit(audit, actor=lead)
    schedule = periods(Rhythm.MONTHLY, timezone.localdate() - timedelta(days=30 * WAVES), WAVES)
    schedule_waves(audit, schedule, drafts.joint_revision(list(audit.wave_set.all())), actor=lead)
    keys, plan = list(QUESTIONS)[: shape.questions], Language.JudgingPlan.DOUBLE
    additions = Additions(
        [Product(name=name, surface="web") for name in PRODUCTS],
        [
            Entity(name=name, role=role.value, domains=[DOMAINS[name]])
            for name, role in ENTITIES.items()
        ],
        [new_language(tag, judging_plan=plan) for tag in shape.languages],
        [
            Question(
                key, {t: QUESTIONS[key][t][0] for t in shape.languages}, QUESTIONS[key]["topic"]
            )
            for key in keys
        ]
        + [Question("choice", {t: CHOICE[t][0] for t in shape.languages}, is_open=True)],
    )
    add_to_draft(audit, additions, actor=lead)
    facts = [
        ReferenceFact(
            audit=audit,
            statement=_sentence(key, entity.name),
            source="Invented for the demo",
            entity=entity,
            questions=[key],
        )
        for entity in audit.entities.all()
        for key in keys
    ]
    with drafts.designing(audit, "referencefact", actor=lead):
        store_facts(audit, facts, actor=lead)
    return audit


def _record_the_fix(audit: Audit, lead: User) -> None:
    entity, key = OUTDATED
    fact = audit.referencefact_set.get(statement=_sentence(key, entity))
    save_fix(
        Fix(audit=audit, fact=fact, entity=fact.entity),
        owner="Web team",
        action="Replace the outdated price list.",
        fixed_on=audit.wave_set.get(number=WAVES).starts_on - timedelta(days=10),
        actor=lead,
    )


def _about(planned: PlannedAnswer) -> tuple[str, str]:
    """The names of its entity and its question."""
    return str(planned.asking.entity), planned.asking.question.name


def _chance_of_an_error(planned: PlannedAnswer, size: Size) -> float:
    if _about(planned) == OUTDATED:
        misled = planned.asking.language.tag == size.monitor.languages[-1]
        return 0.8 if misled and planned.wave < WAVES else 0
    _model, share = PRODUCTS[planned.product.name][planned.wave - 1]
    return share * WEAKER_BY if planned.asking.language.tag == WEAK_LANGUAGE else share


def _sentence(key: str, entity: str, tag: str = "en", *, wrong: bool = False) -> str:
    question = QUESTIONS[key]
    value = question["wrong"] if wrong else question["right"][list(ENTITIES).index(entity)]
    return str(question[tag][1].format(entity=entity, value=value))


def _id(planned: PlannedAnswer) -> str:
    return f"synthetic-{planned.code}"


def _answer(planned: PlannedAnswer, wrong: bool) -> dict[str, Any]:
    (entity, key), tag = _about(planned), planned.asking.language.tag
    links = [f"https://{DOMAINS[entity]}/{key}", f"https://reviews.example/{tag}", ""]
    link = OLD_PRICES if wrong and (entity, key) == OUTDATED else links[planned.repeat % 3]
    return _row(planned, _sentence(key, entity, tag, wrong=wrong), link) | {"entity": entity}


def _advice(planned: PlannedAnswer) -> dict[str, Any]:
    tag = planned.asking.language.tag
    random = Random(f"{planned.wave} {planned.product} {tag} {planned.repeat}")  # noqa: S311
    first, second = random.sample([*ENTITIES, "Mock Lenses"], 2)
    return _row(planned, CHOICE[tag][1].format(first=first, second=second), "")


def _row(planned: PlannedAnswer, text: str, link: str) -> dict[str, Any]:
    return {
        "id": _id(planned),
        "product": planned.product.name,
        "entity": "",
        "question": planned.asking.question.name,
        "language": planned.asking.language.tag,
        "repeat": planned.repeat,
        # The number keeps equal sentences from counting as one cached answer.
        "answer": f"{text}\n\n[{_id(planned)}]",
        "links": link,
        "model_label": PRODUCTS[planned.product.name][planned.wave - 1][0],
        "observed_at": timezone.now().isoformat(),
    }


def _ratings(planned: PlannedAnswer, wrong: bool) -> Iterator[dict[str, str]]:
    entity, key = _about(planned)
    claim = _sentence(key, entity, planned.asking.language.tag, wrong=True)
    for judge in ("synthetic-1", "synthetic-2"):
        yield {
            "observation": _id(planned),
            "judge": judge,
            "outcome": Outcome.ISSUE if wrong else Outcome.PASS,
            "error": ErrorKind.FACT if wrong else "",
            "drift": Drift.MATCHED,
            "fact": _sentence(key, entity) if wrong else "",
            "claim": claim if wrong else "",
        }
