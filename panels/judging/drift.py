"""A detector's suggestion of answer-language drift (§35). A judge decides."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from panels.method.cldr import script_of
from panels.method.vocabulary import Drift

CONFIDENT = 0.8
# In UTF-8 bytes, so that a short sentence in Chinese counts as much as its translation.
SHORTEST = 40
LONGEST_READ = 20_000
SWITCHED_SHARE, MIXED_SHARE = 0.8, 0.15
# The detector's codes, where they differ from a language tag's.
DETECTOR_CODES = {"nb": "no", "fil": "tl", "cmn": "zh", "zsm": "ms", "arb": "ar", "kmr": "ku"}
KNOWN_IN_TWO_SCRIPTS = ("zh", "sr")
CLOSE = (
    {"af", "nl"},
    {"ar", "ary", "arz"},
    {"as", "bn"},
    {"az", "crh", "tr"},
    {"ba", "tt"},
    {"bg", "mk"},
    {"bs", "hr", "sr"},
    {"ca", "oc"},
    {"cs", "sk"},
    {"da", "nn", "no"},
    {"an", "es", "ext", "gl"},
    {"gl", "pt"},
    {"en", "pcm"},
    {"hi", "mr", "ne", "sa"},
    {"id", "ms"},
    {"lv", "ltg"},
    {"he", "hbo"},
    {"el", "grc"},
    {"wuu", "yue", "zh"},
    {"xh", "zu"},
)
NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`"  # marked code
    r"|^(?: {4}|\t)[^\n]*[=(;][^\n]*$|^[^\n]*(?:[{}]|\);)[ \t\r]*$"  # unmarked code
    r"|(?<![\w.@/-])[\w-]+(?:[.@:/]+[a-z][!-~]*)+"  # links, addresses and file names
    r"|\b[A-Z][A-Za-z\d]*(?:[ &-]+[A-Z][a-z\d]+)+",  # names of several words
    re.DOTALL | re.MULTILINE | re.ASCII,
)
# A cited page keeps its own title, whatever the language of the answer.
CITED = re.compile(
    r"^[ \t]*\[[^\[\]\n]+\]:[ \t]*<?https?://.*(?:\n[ \t]*[\"'(].*[\"')][ \t\r]*$)?"  # definitions
    r"|\[[^\[\]\n]*\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]\n]*\])",  # links
    re.MULTILINE,
)
ADDRESS = re.compile(r"https?://\S+")
SENTENCE_END = re.compile(r"[^\d\s][.!?؟।](?:\s|$)|[。！？]")
LONGEST_TITLE = 150
PASSAGE_END = re.compile(r"\n|(?<=[.!?؟।])\s|(?<=[。！？])")


class Suggestion(NamedTuple):
    drift: Drift
    other_language: str = ""


def suggest_drift(answer: str, language: str, names: Sequence[str] = ()) -> Suggestion:
    """Compare the answer's prose, less the given `names`, with the prompt's language."""
    expected = _detector_codes(language)
    lines = CITED.sub(" ", answer[:LONGEST_READ]).split("\n")
    prose = NOT_PROSE.sub(" ", "\n".join(line for line in lines if not _names_a_source(line)))
    for name in names:
        prose = prose.replace(name, " ")
    if not expected or _size(prose) < SHORTEST:
        return Suggestion(Drift.UNKNOWN)

    sizes: Counter[str] = Counter()
    for passage in PASSAGE_END.split(prose):
        if 2 * _size(passage) >= SHORTEST and (found := _identify(passage, expected, language)):
            sizes[found] += _size(passage)
    if 2 * sizes.total() < _size(prose):
        # Lists and verse are mostly lines too short to tell alone.
        found = _identify(prose, expected, language)
        sizes = Counter({found: _size(prose)} if found else {})
    if not sizes:
        return Suggestion(Drift.UNKNOWN)

    own = sizes.pop(language, 0)
    share = sizes.total() / (sizes.total() + own)
    if share < MIXED_SHARE or (own and sizes.total() < SHORTEST):
        return Suggestion(Drift.MATCHED)
    drift = Drift.UNREQUESTED if share >= SWITCHED_SHARE else Drift.PARTIAL
    return Suggestion(drift, sizes.most_common(1)[0][0])


def _names_a_source(line: str) -> bool:
    """An address with a title beside it, and no sentence."""
    title, addresses = ADDRESS.subn("", line)
    return bool(addresses) and len(title) <= LONGEST_TITLE and not SENTENCE_END.search(title)


def _size(text: str) -> int:
    return len(re.sub(r"[\s\d!-@\[-`{-~]", "", text).encode())


def _identify(text: str, expected: set[str], language: str) -> str | None:
    ranked: list[tuple[str, float]] = _detector().rank(text)
    if sum(chance for code, chance in ranked if code in expected) > 0.5:
        return language
    best = ranked[0][0]
    chance = sum(chance for code, chance in ranked if code in _with_close(best))
    # "zxx" is the detector's word for text in no language.
    return best if chance >= CONFIDENT and best != "zxx" else None


def _detector_codes(language: str) -> set[str]:
    """Empty for a language that the detector lacks, and would confidently take for another."""
    base = language.partition("-")[0]
    code = DETECTOR_CODES.get(base, base)
    usual_script = code in KNOWN_IN_TWO_SCRIPTS or script_of(language) == script_of(base)
    return _with_close(code) if usual_script and code in _detector().labels else set()


@cache
def _with_close(code: str) -> set[str]:
    return {code}.union(*(group for group in CLOSE if code in group))


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load, and rarely needed

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
