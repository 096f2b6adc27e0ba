"""Hiding the product's name from judges (§32)."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from urllib.parse import unquote

from panels.tables.spelling import bare

MASK = "[AI]"
# Words of product names and model labels that are ordinary words in an answer too.
GENERIC = re.compile(
    "advanced|ai|and|app|assistant|auto|basic|beta|bot|business|chat|chatbot|deep|default"
    "|enterprise|expert|fast|flash|for|free|high|instant|instruct|large|latest|lite|low|max|medium"
    "|mini|mode|model|new|none|overviews?|plus|premium|preview|pro|reasoning|research|search|small"
    r"|smart|standard|the|thinking|turbo|ultra|unknown|version|web|with|\d+",
    re.IGNORECASE,
)
# A word starts with what no gap holds, so a name can match in one way only, in linear time.
WORD = re.compile(r"[^\W_][^\s_\-.,:;/()\[\]'’\"+]*")
GAP = r"[\W_]{0,3}"
HUMP = "(?-i:(?<=[a-z])(?=[A-Z]))"
# Only a Latin letter continues a name: in Chinese or Arabic it touches the words around it.
LETTER = "[a-zÀ-ÖØ-öø-ɏ]"
SHORTEST_STEM = 5
# One character, or the escapes that stand for it in a link.
CHARACTER = re.compile(
    r"%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[2-7][\da-f]|.", re.IGNORECASE | re.DOTALL
)
ACCENT = re.compile("[\u0300-\u036f]")
# In links, mail addresses, handles and hashtags, words run together.
UNSPACED = re.compile("[!-~]+")
ADDRESS = re.compile(r"\w\.(?:[a-z]{2}|[A-Z]{2})|[@#]\w")
LABEL = re.compile("[A-Za-z0-9]+")
SHORTEST_IN_A_LABEL = 4

Span = tuple[int, int]
# Every part stops at its own opening sign, so that an unclosed mark costs linear time.
CITATION = re.compile(
    r" ?(?:"
    r"\ue200[^\ue200\ue201]*\ue201"
    r"|\ue200?(?:(?:file)?cite|navlist|(?<![a-z])i?)(?:\ue202?turn\d+[a-z]+\d+)+"
    r"|:?contentReference\[oaicite:\d+\](?:\{index=\d+\})?|\[oaicite:\d+\]"
    r'|\(\{"attribution":\{[^{}]*\}\}\)'
    r"|【[^【】†]*†[^【】]*】"
    r"|\[(?:cite|citation|reference|web|page|post|attached_file): ?\d[\d, -]*\]|\[\^\d+\^\]"
    r")|\[cite_(?:start|end)\]|\[span_\d+\]\((?:start|end)_span\)|oai_citation(?::\d+)?‡?"
    r'|</?grok[:-][^<>]*>|<argument name="citation_id">\d+</argument>'
    r"|<cite index=[^<>]*>|</cite>|[\ue200-\ue206]"
)
# These wrap words that the person read as part of the answer.
ENTITY = re.compile(r'\ue200?entity\ue202?\["\w+", ?"([^"]*)"(?:, ?(?:"[^"]*"|\d+))*\]\ue201?')
LINK = re.compile(r"\ue200(?:url|link_title|video)\ue202([^\ue200\ue201]*)\ue201")
REFERRAL = r"(?:utm_[a-z]+|referrer)=(?:[\w%+~-]|\.(?=\w))*"
REFERRALS = re.compile(rf"([?&]){REFERRAL}(?:&{REFERRAL})*(&?)", re.ASCII)
REDIRECT = re.compile(r"https://vertexaisearch\.cloud\.google\.com/[\w/=%-]*", re.ASCII)


def masker(
    products: Sequence[str],
    model_labels: Sequence[str],
    entity_names: Sequence[str],
    further: Sequence[str] = (),
) -> Callable[[str], str]:
    """A function that hides the products' names and marks in a text, but no entity's name."""
    products, model_labels = list(map(_plain, products)), list(map(_plain, model_labels))
    kept = list(map(_plain, entity_names))
    entity_words = {word.casefold() for name in kept for word in WORD.findall(name)}

    def telling(name: str) -> list[str]:
        words = WORD.findall(name)
        return [w for w in words if w.casefold() not in entity_words and not GENERIC.fullmatch(w)]

    # Participants type the label, so one without a version number may be any phrase.
    versioned = [label for label in model_labels if any(map(str.isdigit, label))]
    words = [word for name in (*products, *versioned) for word in telling(name)]
    hidden = {*products, *map(_plain, further), *filter(telling, model_labels)}
    hidden |= {word for word in words if len(word) > 2 or not word.isascii()}
    return Names(kept, sorted(hidden)).mask


class Names:
    def __init__(self, kept: Sequence[str], hidden: Sequence[str]) -> None:
        # The longest name wins, and of two that are the same, the entity's.
        names = [(name, False) for name in kept] + [(name, True) for name in hidden]
        names = sorted((n for n in names if WORD.search(n[0])), key=lambda n: -len(n[0]))
        self.hides = {group: hide for group, (_, hide) in enumerate(names, 1)}
        self.apart = _any_of([_as_a_word(name) for name, _ in names])
        self.within = _any_of([_in_a_label(name) for name, _ in names])

    def mask(self, text: str) -> str:
        """Names are sought in a plain spelling. All else stays as it was written."""
        written = CHARACTER.findall(text := without_marks(text, MASK))
        plain = list(map(_plain_character, written))
        spans = sorted(self._spans("".join(plain)))
        ends = list(accumulate(map(len, plain))) if spans else []
        for start, end in spans:
            first = bisect_right(ends, start)
            # Past the marks on the name's last letter, which are nothing in the plain spelling.
            after = bisect_right(ends, ends[bisect_right(ends, end - 1)])
            written[first:after] = [MASK] + [""] * (after - first - 1)
        return "".join(written)

    def _spans(self, plain: str) -> Iterator[Span]:
        rest = list(plain)
        for match in self.apart.finditer(plain):
            rest[match.start() : match.end()] = " " * len(match[0])
            if self._is_hidden(match):
                yield match.span()
        unclaimed = "".join(rest)
        for address in filter(lambda run: ADDRESS.search(run[0]), UNSPACED.finditer(plain)):
            # The whole label, since what is left of an ordinary word would spell the name.
            for label in LABEL.finditer(unclaimed, *address.span()):
                if any(map(self._is_hidden, self.within.finditer(label[0]))):
                    yield label.span()

    def _is_hidden(self, match: re.Match[str]) -> bool:
        return self.hides.get(match.lastindex or 0, False)


@lru_cache(maxsize=20_000)
def _plain_character(character: str) -> str:
    return ACCENT.sub("", bare(unquote(character)))


def _plain(text: str) -> str:
    return "".join(map(_plain_character, text))


def _any_of(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"({one})" for one in patterns) or "(?!)", re.IGNORECASE)


def _parts(name: str) -> list[str]:
    return [re.escape(part) for word in WORD.findall(name) for part in re.split(HUMP, word)]


def _as_a_word(name: str) -> str:
    spelled = GAP.join(_parts(name))
    whole = f"{spelled}(?:(?!{LETTER})|{HUMP})"
    # A longer name, written with its capital, may carry an ending: Finnish "Orionin".
    inflected = f"|(?-i:(?![a-z])){spelled}" if len(name) >= SHORTEST_STEM else ""
    return f"(?:(?<!{LETTER})|{HUMP})(?:{whole}{inflected})"


def _in_a_label(name: str) -> str:
    spelled = "".join(_parts(name))
    return spelled if len(spelled) >= SHORTEST_IN_A_LABEL else "(?!)"


def without_marks(text: str, hidden_link: str) -> str:
    """Without citation marks, the referrer in a link, or a link through the product's own host."""
    text = ENTITY.sub(r"\1", text)
    text = LINK.sub(lambda link: link[1].replace("\ue202", " "), text)
    text = REFERRALS.sub(lambda found: found[1] if found[2] else "", text)
    return CITATION.sub("", REDIRECT.sub(hidden_link, text))
