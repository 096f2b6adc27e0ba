from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panels.judging.markdown import readable
from panels.judging.masking import masker

mask = masker(["Orion AI"], [], ["Example Instruments"])
TAGS = "p br hr em strong s code pre ul ol li blockquote span bdi table thead tbody tr th td"
PIECES = [
    *("**", "*", "`", "```", "~~", "# ", "> ", "- ", "7. ", "\n", "\n\n", " ", "word", '"', "\\"),
    *("[", "](", ")", "![", "]: ", "https://example.org/a", "javascript:x", "<", ">", "&lt;"),
    *("<img src=x>", "<script>", "a|b\n:-|-:\n", "|"),
]


def test_formatting_is_shown_and_links_lead_nowhere():
    html = readable(
        "## Prices\n[AI]: see **[the list](https://example.org/ü)**\n\n4. a\n9. b", mask
    )
    assert html.replace("\n", "") == (
        '<p class="heading">Prices</p><p>[AI]: see <strong><span class="link">the list</span>'
        ' <bdi class="address">(https://example.org/ü)</bdi></strong></p>'
        '<ol><li value="4">a</li><li value="9">b</li></ol>'
    )


@pytest.mark.parametrize(
    "answer",
    [
        "Plain words,\n\nand <b>tags</b> &amp; all.",
        "I am Or**ion**.",
        "a|b\n-|-\n1|2|but it is closed",
        "> " * 30 + "deep",
        "*a* " * 10_000,
        "|a" * 200 + "\n" + "|-" * 200 + "\nb" * 200,
    ],
    ids=["plain", "a name in pieces", "a dropped cell", "nested too deep", "too long", "too wide"],
)
def test_some_answers_are_shown_only_as_they_are(answer):
    assert readable(answer, mask) is None


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_answer_brings_a_tag_or_an_address_of_its_own(answer):
    class Check(HTMLParser):
        def handle_starttag(self, tag, attrs):
            assert tag in TAGS.split()
            assert dict(attrs).keys() <= {"class", "dir", "value"}

    Check().feed(readable(answer, str) or "")
