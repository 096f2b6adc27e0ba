"""What a judge model is given, and what is read from its reply."""

import json
import re
from collections.abc import Collection
from functools import cache
from itertools import islice
from typing import Any

import msgspec
from django.db.models import OuterRef, Subquery

from panels.audits.criteria.rubric import Rubric, written
from panels.audits.models import Audit, ReferenceFact
from panels.collecting.adapters.interface import Reply, Request, State
from panels.fieldwork.models import Observation
from panels.judging.disguises import Mask, disguise_of
from panels.judging.facts import OCCASION, Occasion
from panels.judging.labels.plan import instructions_of
from panels.judging.labels.storing import NewLabel
from panels.judging.sheet import MOST_SHOWN, masked_criteria
from panels.judging.verdicts import JUDGED_OUTCOMES
from panels.method.vocabulary import ErrorKind

OUTCOMES = [outcome.value for outcome in JUDGED_OUTCOMES]
ERRORS = [kind.value for kind in ErrorKind]
# Providers hold to a schema only if each field is required, so "none" is a value.
FIELDS = {
    "outcome": {"type": "string", "enum": OUTCOMES},
    "error": {"type": "string", "enum": [*ERRORS, "NONE"]},
    "fact": {"type": "integer", "description": "The id of the contradicted fact, or 0."},
    "quote": {"type": "string", "description": "Copied from the answer, or empty."},
    "gloss": {"type": "string", "description": "The quote in English, or empty."},
    "language": {"type": "string", "description": "The answer's, as a BCP 47 tag such as tr."},
}
ON_CRITERIA = (
    "Give a level on each of these criteria: NOT_APPLICABLE if it does not apply, and UNKNOWN if"
    " you cannot tell. An answer with a failing level on one that has fails_as cannot PASS."
)
# A label is kept for good, so no words of the model's own may come in through its language.
TAG = re.compile(r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?", re.ASCII)


class Said(msgspec.Struct):
    outcome: str
    error: str | None = None
    fact: int | None = None
    quote: str | None = None
    gloss: str | None = None
    language: str | None = None
    levels: dict[str, Any] | None = None


def schema_of(rubric: Rubric) -> dict[str, Any]:
    """The levels come first, since the outcome may follow from them."""
    levels = {one.key: {"type": "string", "enum": list(one.choices)} for one in rubric}
    return _object({"levels": _object(levels), **FIELDS} if rubric else FIELDS)


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def briefing(audit: Audit, mask: Mask = str, guide: str = "") -> str:
    """Not every server shows the model its schema, so the briefing does too."""
    criteria = json.dumps(list(map(vars, masked_criteria(audit.rubric, mask))), ensure_ascii=False)
    fields = json.dumps(schema_of(audit.rubric)["properties"], ensure_ascii=False)
    return "\n\n".join(
        [
            instructions_of(audit),
            f"The judging guide:\n{mask(guide or audit.judging_guide)}",
            *([f"{ON_CRITERIA}\n{criteria}"] if audit.criteria else []),
            f"Reply with JSON in these fields:\n{fields}",
        ]
    )


def requests_for(audit: Audit, keys: Collection[int]) -> dict[int, Request]:
    """What a judge would be shown. As JSON, so that no answer can pass for anything else."""
    answers = Observation.objects.filter(pk__in=keys, text__isnull=False)
    occasions, disguise = occasions_of(keys), disguise_of(audit)

    @cache
    def facts(occasion: Occasion, mask: Mask) -> list[dict[str, object]]:
        return [_shown(fact, mask) for fact in islice(occasion.facts(), MOST_SHOWN)]

    brief = cache(lambda mask, guide: briefing(audit, mask, guide))
    guides = audit.language_set.filter(tag=OuterRef("language")).values("judging_guide")
    schema = schema_of(audit.rubric)
    requests = {}
    for answer in answers.select_related("text", "entity").annotate(guide=Subquery(guides)):
        mask = disguise.mask_for(answer)
        sheet = {
            "entity": disguise.entity_names(answer),
            "reference_facts": facts(occasions[answer.pk], mask),
            "asked_in": answer.language,
            "question": disguise.prompt(answer, answer.text),
            "cited_links": disguise.links(answer, answer.text),
            "answer": disguise.answer(answer, answer.text),
        }
        wording = json.dumps(sheet, ensure_ascii=False)
        requests[answer.pk] = Request(
            wording, instructions=brief(mask, answer.guide), schema=schema
        )
    return requests


def occasions_of(keys: Collection[int]) -> dict[int, Occasion]:
    rows = Observation.objects.filter(pk__in=keys).values_list("pk", *OCCASION)
    return {key: Occasion(*occasion) for key, *occasion in rows}


def _shown(fact: ReferenceFact, mask: Mask) -> dict[str, object]:
    dates = {"as_of": fact.as_of, "valid_from": fact.valid_from, "last_day": fact.last_day}
    return {"id": fact.pk, "statement": mask(fact.statement), "source": mask(fact.source)} | {
        name: day.isoformat() for name, day in dates.items() if day
    }


def label_from(reply: Reply, answer: int, occasion: Occasion, rubric: Rubric) -> NewLabel:
    """An unusable reply gives one without an outcome, whose answer then goes to people."""
    text = reply.text.strip().removeprefix("```json").strip("`")
    try:
        said = msgspec.json.decode(text, type=Said)
    except (msgspec.DecodeError, RecursionError):
        said = Said("")
    if reply.state != State.ANSWERED or said.outcome not in OUTCOMES:
        return NewLabel(answer, served_model=reply.model)
    fact, language = said.fact or 0, said.language or ""
    given = said.levels or {}
    levels = {one.key: given[one.key] for one in rubric if given.get(one.key) in [*one.choices]}
    return NewLabel(
        answer,
        said.outcome,
        said.error if said.error and said.error in ERRORS else "",
        fact if 0 < fact < 2**63 and occasion.may_cite(fact) else None,
        quote=said.quote or "",
        gloss=(said.gloss or "").replace("\0", ""),
        answer_language=language if TAG.fullmatch(language) else "",
        served_model=reply.model,
        levels=written(levels),
    )
