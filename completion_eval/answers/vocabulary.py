"""The codes of an answers table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from panels.method.vocabulary import Code
from panels.tables.faults import N_


class Result(Code):
    CORRECT = "correct", N_("Correct")
    WRONG = "wrong", N_("Wrong")
    CRITICAL = "critical", N_("Wrong and Critical")
    UNANSWERED = "unanswered", N_("Unanswered")


class Finisher(Code):
    ASSISTANT = "assistant", N_("The assistant")
    PERSON = "person", N_("A person")
    NOBODY = "nobody", N_("Nobody")


CORRECT = pl.col("outcome") == Result.CORRECT.value
WRONG = pl.col("outcome") == Result.WRONG.value
ANSWERED = CORRECT | WRONG

# The same question may be put in several languages and countries.
QUESTION = ("question", "language", "country")
COLUMNS = pl.Schema(
    {
        "setting": pl.String(),
        "question": pl.String(),
        "outcome": pl.String(),  # A Critical answer is `wrong`, with `critical` true.
        "critical": pl.Boolean(),  # null: severity was not recorded
        "should_refuse": pl.Boolean(),
        "confidence": pl.Float64(),
        "language": pl.String(),
        "country": pl.String(),
        "completed_by": pl.String(),
    }
)


@dataclass(frozen=True)
class Answers:
    """A row for each setting and question: `COLUMNS`, and `times`, above 1 only in a tally."""

    rows: pl.DataFrame
    cautions: Mapping[str, int] = field(default_factory=dict)

    @property
    def settings(self) -> list[str]:
        return self.rows["setting"].unique(maintain_order=True).to_list()
