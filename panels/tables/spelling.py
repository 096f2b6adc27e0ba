"""Keys under which differently typed spellings of one thing meet, in linear time for any text."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

PIECE = 64
# No combining mark is a word character.
LONG_RUN = re.compile(rf"\W{{{PIECE},}}")
# Vowel marks of Hebrew and Arabic, hamza, the stretching stroke, and characters nobody sees.
OPTIONAL = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0610-\u061a\u0621\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"
    "\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
# Arabic letters that are typed for one another: forms of alef, yeh, kaf and heh.
INTERCHANGED = str.maketrans("\u0671\u0649\u06cc\u06a9\u0629", "\u0627\u064a\u064a\u0643\u0647")


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """What `unicodedata.normalize` returns. That alone sorts a run of marks in quadratic time."""
    if len(text) > PIECE and not text.isascii():
        apart: Literal["NFD", "NFKD"] = "NFKD" if "K" in form else "NFD"
        pieces = (text[at : at + PIECE] for at in range(0, len(text), PIECE))
        text = "".join(unicodedata.normalize(apart, piece) for piece in pieces)
        text = LONG_RUN.sub(_marks_in_order, text)
    return unicodedata.normalize(form, text)


def _marks_in_order(run: re.Match[str]) -> str:
    groups = groupby(run[0], lambda sign: unicodedata.combining(sign) > 0)
    return "".join("".join(sorted(signs, key=unicodedata.combining)) for _, signs in groups)


def fold(text: str) -> str:
    """Text without its differences of case, width and spacing. All four Turkish i's are one."""
    lower = normalize("NFKC", text).casefold().replace("i\u0307", "i").replace("ı", "i")
    return " ".join(normalize("NFKC", lower).split())


def bare(text: str) -> str:
    """Decomposed, and without what a writer may leave out, such as Arabic vowel marks and hamza."""
    return OPTIONAL.sub("", normalize("NFKD", text)).translate(INTERCHANGED)


def loose(text: str) -> str:
    """For matching what different people typed."""
    return fold(bare(text))


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation. Each Turkish i becomes i."""
    # Signs of doubt stay, so that "PASS?" is not a pass.
    letters = normalize("NFKD", text).casefold().replace("ı", "i")
    return re.findall(
        r"(?:[^\W_]|[?!~<>])+", "".join(c for c in letters if not unicodedata.combining(c))
    )


def key(text: str) -> str:
    """`ce4` meets `CE-4`, and `No answer` meets `NO_ANSWER`. Signs alone stand for themselves."""
    return "".join(words(text)) or text.strip()


def as_name(text: str) -> str:
    """A name as a table's reader gives it back."""
    return normalize("NFC", text.strip())
