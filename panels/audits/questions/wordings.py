"""A question as people describe it, and the rules for its wordings and their placeholder."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from panels.audits.models import Audit
from panels.audits.models.content import LONGEST_NAME, LONGEST_WORDING, PLACEHOLDER
from panels.tables.faults import N_, Amount, Phrase
from panels.tables.spelling import fold

CODE = re.compile(r"`[^`]*`")
WHOLE = re.compile(r"(?<![{$])\{entity\}(?!\})")
MISBRACKETED = re.compile(
    r"\$?[{｛]{1,3} ?entity\b ?[})\]｝]{0,3}|\bentity ?[}｝]|[\[<]entity[\]>]", re.IGNORECASE
)
# {brand} and {公司}, but not {x}, {1, 2}, {"a": 1} or \begin{table}.
OTHER_WORD = re.compile(
    r"(?<![A-Za-z}^_])\{ ?(?![A-Za-z]{1,2} ?\})[^\W\d][^{}\d,:;=+*/\\\"'<>|()\n]{1,40}\}"
)


@dataclass(frozen=True)
class Question:
    """Where an audit has a question of this name, whatever is left empty here stays as it is."""

    name: str
    wordings: Mapping[str, str] = field(default_factory=dict)  # by language tag
    topic: str = ""
    entity: str = ""  # the name of the only one that it is about
    is_open: bool | None = None

    @property
    def about_each(self) -> bool:
        return not self.entity and not self.is_open


def questions_of(audit: Audit) -> dict[str, Question]:
    """By folded name, with all that amendments have added."""
    rows = audit.prompt_set.values_list("pk", "name", "topic", "entity__name", "is_open")
    wordings: dict[int, dict[str, str]] = {}
    for key, tag, text in audit.prompttext_set.values_list("prompt", "language", "text"):
        wordings.setdefault(key, {})[tag] = text
    return {
        fold(name): Question(name, wordings.get(key, {}), topic, entity or "", is_open)
        for key, name, topic, entity, is_open in rows
    }


def tidy(wording: str) -> str:
    return wording.replace("\r\n", "\n").strip()


def settled(given: Question, stored: Question | None, entities: Sequence[str]) -> Question:
    """The question as it would be stored.

    One that was written for an audit's only entity is tied to it, so that an entity which is added
    later is not credited with its answers.
    """
    old = stored or Question(given.name.strip(), is_open=False)
    worded = {tag: tidy(text) for tag, text in given.wordings.items() if text.strip()}
    spelled = next((name for name in entities if fold(name) == fold(given.entity)), given.entity)
    question = Question(
        old.name,
        {**old.wordings, **worded},
        given.topic.strip() or old.topic,
        spelled or ("" if given.is_open else old.entity),
        old.is_open if given.is_open is None else given.is_open,
    )
    unnamed = question.wordings and not any(PLACEHOLDER in t for t in question.wordings.values())
    if question.about_each and unnamed and len(entities) == 1:
        return replace(question, entity=entities[0])
    return question


def faults_of(question: Question, entities: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """For a settled question: each fault's column, its wording's language or "", and its remedy."""
    if not question.name:
        yield "question", "", N_("Give the question a short name.")
    for column, text in (("question", question.name), ("topic", question.topic)):
        if remedy := _unstorable(text, LONGEST_NAME):
            yield column, "", remedy
    if question.entity and question.is_open:
        yield "entity", "", N_("An open question is about no entity. Choose one of the two.")
    elif question.entity and question.entity not in entities:
        unknown = N_("“%(name)s” is not an entity of this audit. Add it, or correct the name.")
        yield "entity", "", Phrase(unknown, name=question.entity[:60])
    for tag, text in question.wordings.items():
        if remedy := _unstorable(text, LONGEST_WORDING) or _misnamed(question, text, entities):
            yield "wording", tag, remedy


def broken_placeholder(wording: str) -> str | None:
    """Braces can be part of a real question. Between backticks, any are."""
    rest = WHOLE.sub(" ", CODE.sub(" ", wording))
    found = MISBRACKETED.search(rest) or OTHER_WORD.search(rest)
    return found[0].strip() if found else None


def _unstorable(text: str, longest: int) -> str | None:
    if len(text) > longest:
        return Phrase(N_("Use at most %(most)s characters."), most=Amount(longest))
    return N_("Remove the NUL character.") if "\0" in text else None


def _misnamed(question: Question, wording: str, entities: Sequence[str]) -> str | None:
    if broken := broken_placeholder(wording):
        remedy = N_(
            "“%(found)s” is a broken placeholder. Write {entity} exactly so. If the braces are part"
            " of the question, put them between backticks (`)."
        )
        return Phrase(remedy, found=broken)
    if PLACEHOLDER in wording:
        if question.is_open:
            return N_("An open question names no entity. Remove {entity}, or do not mark it open.")
    elif question.about_each:
        if not entities:
            return N_("This wording has no {entity}. Add the entity that it is about first.")
        return N_(
            "This wording does not say whom it is about. Write {entity} where the name goes, choose"
            " the one entity that the question is for, or mark the question as open."
        )
    return None
