"""The markup that AI products leave in a copied answer. Each has its own, which gives it away."""

import re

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


def without_marks(text: str, hidden_link: str) -> str:
    """Without citation marks, the referrer in a link, or a link through the product's own host."""
    text = ENTITY.sub(r"\1", text)
    text = LINK.sub(lambda link: link[1].replace("\ue202", " "), text)
    text = REFERRALS.sub(lambda found: found[1] if found[2] else "", text)
    return CITATION.sub("", REDIRECT.sub(hidden_link, text))
