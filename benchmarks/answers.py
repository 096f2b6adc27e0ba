"""Judged answers, the same on every run."""

import random
from string import ascii_lowercase
from typing import NamedTuple

OUTCOMES = {"PASS": 90, "ISSUE": 8, "CRITICAL": 2}
CELLS = [("US", "en"), ("TR", "tr"), ("EG", "ar")]
# In one answer of a thousand, so that filling a page out of 100,000 reads them all.
RARE_WORD = "astrolabe"


class Answer(NamedTuple):
    id: str
    country: str
    language: str
    outcome: str
    error: str
    drift: str
    prompt: str
    answer: str


def judged_answers(count: int) -> list[Answer]:
    """Each has a prompt of 80 characters and an answer of 600."""
    draw = random.Random(1)
    words = ["".join(draw.choices(ascii_lowercase, k=draw.randint(4, 9))) for _ in range(5_000)]
    prompt = " ".join(words[:16])[:79] + "?"
    answers = []
    for number in range(count):
        [outcome] = draw.choices(list(OUTCOMES), list(OUTCOMES.values()))
        ending = "." if number % 1000 else f" {RARE_WORD}."
        text = " ".join(draw.choices(words, k=120))[: 600 - len(ending)] + ending
        cell = draw.choice(CELLS)
        verdict = (outcome, "" if outcome == "PASS" else "FACT", "MATCHED_LANGUAGE")
        answers.append(Answer(f"o{number}", *cell, *verdict, prompt, text))
    return answers
