"""Where a text names an entity. For given names, the time is linear in the text's length."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from panels.tables.spelling import bare, normalize

# Before an alias, this marks a phrase in which the name means something else.
NOT_A_NAME = "-"
ACCENT = re.compile("[\u0300-\u036f]")
LINK = re.compile(r"(?:https?://|www\.)[!-~]+")
GAP = r"[\s*_\-‐–]"
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space between words.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
)
ARTICLE = "ال"
# What may stand joined before a name: "and", "so", "with", "for" and "like", and Hebrew's own.
CLITICS = re.compile("[وف]?[بلك]?|ו?ש?[בלמכה]?")
# What may follow a name with no apostrophe, in the plain spelling.
ENDINGS = {
    tag: re.compile(pattern)
    for tags, pattern in {
        "tr az": "(?:n?[iu]n|[ny]?[aeiu]|n?[dt][ae](?:n|ki)?|y?l[ae])?(?:[dt][iu]r)?",
        "da de nb nl no sv": "s",
        "be bg cs et fi hr hu lt lv pl ru sk sl sr uk": r"\w{1,3}",
    }.items()
    for tag in tags.split()
}
SHORTEST_WITH_ENDING = 5  # letters; a shorter name with an ending is too often another word
LONGEST_AFFIX = 10
LONGEST_INITIALS = 3


class Mention(NamedTuple):
    """`start` and `end` are places in the text as it was given."""

    entity: int
    name: str
    start: int
    end: int


class Name:
    def __init__(self, entity: int, written: str) -> None:
        self.entity, self.written = entity, written
        self.counts = not written.startswith(NOT_A_NAME)
        plain = _plain(written.removeprefix(NOT_A_NAME))
        self.words = [word for word in re.split(GAP, plain) if word]
        spelled = f"{GAP}{{0,4}}".join(re.escape(_lower(word)) for word in self.words)
        if spelled.startswith(ARTICLE):  # After "for", the article loses its first letter.
            spelled = f"(?:ا|ل){spelled[1:]}"
        self.pattern = re.compile(spelled or "(?!)")

    def spans(self, plain: str, lower: str, language: str) -> Iterator[tuple[int, int]]:
        for match in self.pattern.finditer(lower):
            start, end = match.span()
            before = _joined(lower[max(start - LONGEST_AFFIX, 0) : start + 1][::-1])[::-1]
            after = _joined(lower[end - 1 : end + LONGEST_AFFIX])
            if (
                CLITICS.fullmatch(before)
                and (not after or self._may_end_in(after, language))
                and (not self.counts or self._has_its_capitals(plain[start:end]))
            ):
                yield start, end + len(after) * (_script(after) != "HANGUL")

    def _may_end_in(self, ending: str, language: str) -> bool:
        if not self.counts or _script(ending) == "HANGUL":  # Korean joins every particle.
            return True
        endings = ENDINGS.get(language.partition("-")[0])
        is_long = sum(map(len, self.words)) >= SHORTEST_WITH_ENDING
        return bool(endings and is_long and endings.fullmatch(ending))

    def _has_its_capitals(self, found: str) -> bool:
        """They tell Orange from orange, and Deutsche Bank from any German bank."""
        words = (word for word in re.split(GAP, found) if word)
        return all(
            seen[: len(own)].isupper()
            if own.isupper() and len(own) <= LONGEST_INITIALS
            else not (own[0].isupper() and seen[0].islower())
            for own, seen in zip(self.words, words, strict=False)
        )


class Names:
    def __init__(self, by_entity: Mapping[int, Sequence[str]]) -> None:
        self.names = [Name(key, name) for key, names in by_entity.items() for name in names]

    def mentions(self, text: str, language: str) -> list[Mention]:
        """In their order. Of two names that overlap, the earlier counts, or else the longer."""
        plain = _plain(LINK.sub(lambda link: "/" * len(link[0]), text))
        lower = _lower(plain)
        found = [
            (start, -end, name.counts, at)
            for at, name in enumerate(self.names)
            for start, end in name.spans(plain, lower, language)
        ]
        ends = list(accumulate(map(len, map(_plain_character, text)))) if found else []
        mentions, reached = [], 0
        for start, backwards, counts, at in sorted(found):
            if start >= reached:
                name, reached = self.names[at], -backwards
                if counts:
                    places = bisect_right(ends, start), bisect_right(ends, reached)
                    mentions.append(Mention(name.entity, name.written, *places))
        return mentions


def _joined(letters: str) -> str:
    """What continues the word that the first of these letters is in."""
    script = _script(letters)
    if not script:
        return ""
    others = (at for at, letter in enumerate(letters) if _script(letter) != script)
    return letters[1 : next(others, None)]


def _script(letters: str) -> str:
    """Of the first letter. Empty where nothing can continue it as a word."""
    first = letters[:1]
    if first.isdigit():
        return "LATIN"
    if not first or unicodedata.category(first)[0] not in "LM" or UNSPACED.match(first):
        return ""
    return unicodedata.name(first, "").partition(" ")[0]


@lru_cache(maxsize=20_000)
def _plain_character(character: str) -> str:
    """Without accents, vowel marks or differences of width. All four Turkish i's become two."""
    return normalize("NFC", ACCENT.sub("", bare(character))).replace("ı", "i").replace("’", "'")


def _plain(text: str) -> str:
    return text if text.isascii() else "".join(map(_plain_character, text))


def _lower(plain: str) -> str:
    """As long as it was, since the only capital that grows, İ, has lost its dot."""
    return plain.lower().replace("ς", "σ")
