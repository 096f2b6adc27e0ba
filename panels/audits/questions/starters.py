"""Questions to start from, in English and Turkish."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from django.db import models
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from panels.audits.design import drafts
from panels.audits.models import Audit, Entity
from panels.audits.models.content import LONGEST_NAME
from panels.audits.questions.additions import Additions, Extension
from panels.audits.questions.wordings import Question, questions_of
from panels.core.errors import Refused
from panels.core.models import User
from panels.tables.spelling import fold

WRITTEN_IN = ("en", "tr")


class Subject(models.TextChoices):
    COMPANY = "company", gettext_lazy("A company")
    PRODUCT = "product", gettext_lazy("A product or service")
    NEWS = "news", gettext_lazy("A news topic")


def add_starters(audit: Audit, subject: str, entity: Entity | None = None, *, actor: User) -> None:
    """About each entity, or about one. A wording that the audit has stays as it was edited."""
    with drafts.designing(audit, "prompt", actor=actor) as stored:
        tags, known = starter_languages(stored), questions_of(stored)
        questions = []
        for question in starters(subject, tags, entity.name if entity else ""):
            if old := known.get(fold(question.name)):
                question = Question(old.name, {**question.wordings, **old.wordings})
            questions.append(question)
        Extension(stored, Additions(questions=questions)).store(actor)


def starters(subject: str, tags: list[str], entity: str = "") -> list[Question]:
    """Their topics are in the reader's language."""
    reader = get_language() if get_language() in WRITTEN_IN else "en"
    questions = [
        Question(
            f"{subject}-{key}",
            {tag: one[_base(tag)] for tag in tags},
            _written()["topics"][one["topic"]][reader],
        )
        for key, one in _written()[subject].items()
    ]
    if not entity:
        return questions
    return [
        replace(q, name=f"{q.name} ({entity})"[:LONGEST_NAME], entity=entity) for q in questions
    ]


def starter_languages(audit: Audit) -> list[str]:
    listed = audit.language_set.values_list("tag", flat=True)
    if tags := [tag for tag in listed if _base(tag) in WRITTEN_IN]:
        return tags
    raise Refused(_("The starter questions are in English and Turkish. Add one of the two first."))


def _base(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def _written() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("starters.toml").read_text("utf-8"))
