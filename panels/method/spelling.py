"""Keys under which differently typed spellings of one thing meet."""

import re
import unicodedata


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation. Each Turkish i becomes i."""
    # Signs of doubt stay, so that "PASS?" is not a pass.
    letters = unicodedata.normalize("NFKD", text).casefold().replace("ı", "i")
    return re.findall(
        r"(?:[^\W_]|[?!~<>])+", "".join(c for c in letters if not unicodedata.combining(c))
    )


def key(text: str) -> str:
    """`ce4` meets `CE-4`, and `No answer` meets `NO_ANSWER`. Signs alone stand for themselves."""
    return "".join(words(text)) or text.strip()
