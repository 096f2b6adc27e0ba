"""Sending a page's form as a browser would."""

from html.parser import HTMLParser


class _Hidden(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values = {}

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and attrs.get("type") == "hidden":
            self.values[attrs["name"]] = attrs.get("value") or ""


def hidden_fields(response):
    """What the page sends unasked: its token, its revision, and the digests of what it showed."""
    parser = _Hidden()
    parser.feed(response.text)
    return parser.values
