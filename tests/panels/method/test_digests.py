from hashlib import sha256

import rfc8785
from hypothesis import example, given
from hypothesis import strategies as st

from panels.fieldwork.texts import digest_of_text
from panels.method.digests import LARGEST_EXACT, digest

EVERY_ASCII = "".join(map(chr, range(128)))
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-LARGEST_EXACT, LARGEST_EXACT)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda values: st.lists(values) | st.dictionaries(st.text() | st.text(EVERY_ASCII), values),
)


def canonical_digest(data, salt):
    return sha256(salt.encode() + rfc8785.dumps(data)).hexdigest()


@given(VALUES)
@example(dict.fromkeys(reversed(EVERY_ASCII), f"{EVERY_ASCII}\u2028\x85ş🔭"))
@example({"\ue000": 1, "🔭": [1.0, 1e21]})
def test_a_digest_is_of_canonical_json(data):
    assert digest(data, "salt") == canonical_digest(data, "salt")


@given(st.text(), st.lists(st.text()))
@example(f"{EVERY_ASCII}\u2028\x85ş🔭", [])
def test_so_is_that_of_an_answer(text, links):
    expected = canonical_digest(["Who?", text, links, ["a", "b"]], "salt")
    assert digest_of_text("Who?", text, links, ["b", "a"], "salt") == expected
