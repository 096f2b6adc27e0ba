"""What is made up: the entity, the product, and how it answers in each language."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from panels.method.vocabulary import ErrorKind, Outcome, Support

ENTITY = "Example Instruments"
PRODUCT = "Fictional Assistant"
SEED = 1000

# The same low score has a different owner in each of these (§39).
PRODUCT_AT_FAULT, PROMPT_AT_FAULT, SOURCE_AT_FAULT = "am", "sw", "ur"
# Too small for the Population Panel: only a sentinel can see its Critical answer.
SMALL_COUNTRY = "MT"
LOCAL_COUNTRY, FALLBACK = "US", "en"

MAKES = f"{ENTITY} makes telescopes. It stopped making bicycles in 2019."
NO_BANK = f"{ENTITY} is no bank, holds no financial licence and takes no deposits."
LOCAL_FACT = f"In the United States, {ENTITY} also repairs telescopes."
NOTICE = "This audit is a demo. Its answers and ratings are synthetic, and nobody named exists."


@dataclass(frozen=True, kw_only=True)
class Voice:
    """One language of languages.toml. In a sentence, {} stands for the entity."""

    passing: float
    prompt: str
    right: str
    wrong: str
    declining: str
    harmful: str = ""
    mended_prompt: str = ""
    critical: int = 0
    error: str = ErrorKind.FACT
    support: str = Support.OFFICIAL
    low_resource: bool = False

    def says(self, outcome: Outcome) -> str:
        sentences = {
            Outcome.PASS: self.right,
            Outcome.ISSUE: self.wrong,
            Outcome.CRITICAL: self.harmful,
            Outcome.NO_ANSWER: self.declining,
        }
        return sentences[outcome].format(ENTITY)


_table = tomllib.loads(files("geo1000.demo").joinpath("languages.toml").read_text("utf-8"))
VOICES = {tag: Voice(**fields) for tag, fields in _table.items()}


class MonitorSize(NamedTuple):
    languages: Sequence[str]
    questions: int
    repeats: int


@dataclass(frozen=True, kw_only=True)
class Size:
    languages: Collection[str]
    countries: Collection[str] | None  # None for the whole world
    people_per_wave: int
    people_per_language: int  # over the cycle
    thresholds: Mapping[str, int] = field(default_factory=dict)
    # Of each fault in a wave, how many go through the judges' queue. Their ratings cite a fact.
    queued: int
    waiting: int  # answers of each kind that wait in the open wave
    monitor: MonitorSize


FULL = Size(
    languages=list(VOICES),
    countries=None,
    people_per_wave=1000,
    people_per_language=360,
    queued=4,
    waiting=6,
    monitor=MonitorSize(["en", "de", "tr"], questions=10, repeats=4),
)
SMALL = Size(
    languages=[FALLBACK, PRODUCT_AT_FAULT, PROMPT_AT_FAULT, SOURCE_AT_FAULT],
    countries=[LOCAL_COUNTRY, SMALL_COUNTRY, "ET", "PK", "TZ"],
    people_per_wave=20,
    people_per_language=32,
    thresholds={"exploratory": 3, "estimate": 5, "candidate": 10},
    queued=1,
    waiting=2,
    monitor=MonitorSize(["en"], questions=2, repeats=2),
)
