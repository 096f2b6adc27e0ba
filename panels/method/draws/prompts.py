"""The random few of the prompts that the people of one slot ask."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

Prompt = TypeVar("Prompt")


def drawn_prompts(
    prompts: Sequence[Prompt], count: int | None, seed: int, slot: int
) -> Sequence[Prompt]:
    """Every set of `count` is as likely as any other. They keep the design's order."""
    if count is None:
        return prompts

    def lot(place: int) -> bytes:
        return sha256(f"{seed}:prompts:{slot}:{place + 1}".encode()).digest()

    return [prompts[place] for place in sorted(sorted(range(len(prompts)), key=lot)[:count])]
