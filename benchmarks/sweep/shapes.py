from typing import NamedTuple


class Shape(NamedTuple):
    """What is added to the small demo. Its audit gets a slot for each person."""

    observations: int
    languages: int = 50
    prompts: int = 1
    answer_length: int = 600
    audits: int = 0


SHAPES = {
    "1k": Shape(1_000),
    "100k": Shape(100_000),
    "1M": Shape(1_000_000),
    "languages": Shape(100_000, languages=500),
    "prompts": Shape(100_000, prompts=50),
    "answers": Shape(10_000, answer_length=20_000),
    "audits": Shape(1_000, audits=200),
}
