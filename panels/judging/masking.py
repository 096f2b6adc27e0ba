"""Hiding the product's name from judges (§32)."""

import re
from collections.abc import Callable, Sequence

MASK = "[AI]"
# Words of product names and model labels that are ordinary words in an answer too.
GENERIC = re.compile(
    "advanced|ai|and|app|assistant|auto|basic|beta|bot|business|chat|chatbot|deep|default"
    "|enterprise|expert|fast|flash|for|free|high|instant|instruct|large|latest|lite|low|max|medium"
    "|mini|mode|model|new|none|overviews?|plus|premium|preview|pro|reasoning|research|search|small"
    r"|smart|standard|the|thinking|turbo|ultra|unknown|version|web|with|\d+",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\s_\-.,:;/()\[\]'’\"+]+")
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
GAP = r"(?:[\W_]|%20){0,3}"
# Only a Latin letter continues a name: in Chinese or Arabic it touches the words around it.
LETTER = "[a-zÀ-ÖØ-öø-ɏ]"
SHORTEST_STEM = 5


def masker(
    product: str, model_label: str, entity_names: Sequence[str], further: Sequence[str] = ()
) -> Callable[[str], str]:
    """A function that replaces the product's names in a text, and leaves the entity's alone."""
    entity_words = {word.casefold() for name in entity_names for word in WORD.findall(name)}

    def telling(name: str) -> list[str]:
        words = WORD.findall(name)
        return [w for w in words if w.casefold() not in entity_words and not GENERIC.fullmatch(w)]

    # Participants type the label, so one without a version number may be any phrase.
    versioned = any(character.isdigit() for character in model_label)
    words = telling(product) + (telling(model_label) if versioned else [])
    hidden = {product, *further, *(word for word in words if len(word) > 2 or not word.isascii())}
    if telling(model_label):
        hidden.add(model_label)
    # The longest name wins, and of two that are the same, the entity's.
    names = [(name, True) for name in entity_names] + [(name, False) for name in sorted(hidden)]
    names = sorted((n for n in names if WORD.search(n[0])), key=lambda n: -len(n[0]))
    pattern = re.compile("|".join(f"({_pattern(name)})" for name, _ in names), re.IGNORECASE)

    def replace(match: re.Match[str]) -> str:
        _, kept = names[(match.lastindex or 0) - 1]
        return match[0] if kept else MASK

    return lambda text: pattern.sub(replace, text) if names else text


def _pattern(name: str) -> str:
    parts = [re.escape(part) for word in WORD.findall(name) for part in HUMP.split(word)]
    spelled = GAP.join(parts)
    whole = f"{spelled}(?!{LETTER})"
    # A longer name, written with its capital, may carry an ending: Finnish "Orionin".
    inflected = f"|(?-i:(?![a-z])){spelled}" if len(name) >= SHORTEST_STEM else ""
    return f"(?<!{LETTER})(?:{whole}{inflected})"
