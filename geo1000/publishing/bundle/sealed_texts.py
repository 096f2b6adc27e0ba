"""The texts that a design of format 2 seals, as a bundle holds them. It needs no database."""

from collections.abc import Iterator, Sequence
from typing import Any

from panels.method.digests import digest
from panels.method.study import Study
from panels.tables.spelling import as_name

Design = dict[str, Any]

WORDING, FACT, ESCALATION = "prompt_text", "reference_fact", "escalation"


def seals_texts(design: Design) -> bool:
    return bool(design["format"] > 1)


def with_names_as_read(design: Design) -> Design:
    """A study's reader trims names and composes their accents."""
    return design | {
        section: [
            row | {key: as_name(row[key]) for key in ("name", "topic") if key in row}
            for row in design.get(section, ())
        ]
        for section in ("prompt", "product", "entity")
    }


def wordings_in_force(design: Design, wave: int) -> list[dict[str, Any]]:
    """For each question and language that this wave asks, the newest."""
    tags = {row["tag"] for row in design["language"] if row["from_wave"] <= wave}
    asked = {
        row["id"] for row in design["prompt"] if row.get("asked", True) and row["from_wave"] <= wave
    }
    newest = {
        (row["prompt"], row["language"]): row
        for row in design[WORDING]
        if row["from_wave"] <= wave and row["prompt"] in asked and row["language"] in tags
    }
    return list(newest.values())


def wordings_used(design: Design, last_wave: int) -> set[int]:
    """The ids of those that any wave up to this one asked."""
    waves = [row["number"] for row in design["wave"] if row["number"] <= last_wave]
    return {row["id"] for wave in waves for row in wordings_in_force(design, wave)}


def unlike_their_digests(texts: Sequence[Any], design: Design) -> Iterator[Any]:
    sealed = {
        (section, row["id"]): row["digest"]
        for section in {text["section"] for text in texts}
        for row in design.get(section, ())
    }
    for text in texts:
        if sealed.get((text["section"], text["id"])) != digest(text["content"], text["salt"]):
            yield text


def withheld_wordings(texts: Sequence[Any], design: Design, last_wave: int) -> list[int]:
    """A figure cannot be judged without its question, so a bundle must give each."""
    given = {text["id"] for text in texts if text["section"] == WORDING}
    return sorted(wordings_used(design, last_wave) - given)


def misquoted_questions(study: Study, texts: Sequence[Any], design: Design) -> Iterator[str]:
    """Those whose wording on the card is none of the sealed ones."""
    names = {row["id"]: as_name(row["name"]) for row in design["prompt"]}
    questions = {row["id"]: names[row["prompt"]] for row in design[WORDING]}
    sealed = {
        (questions.get(text["id"]), *text["content"]["text"].split())
        for text in texts
        if text["section"] == WORDING
    }
    for name, question in study.questions.items():
        if question.wording and (name, *question.wording.split()) not in sealed:
            yield name
