"""An answer's Markdown as HTML that loads nothing, runs nothing and leads nowhere."""

import re
from collections.abc import Callable, Sequence
from html import unescape
from typing import Any

from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

LONGEST = 30_000
MOST_CELLS = 10_000  # A table's short rows are filled up to its header's width.
NUMBERED = re.compile(r'<li value="(\d+)">')


class _Inert(RendererHTML):
    """Each method takes the place of the library's rule for the token of its name."""

    def renderAttrs(self, token: Token) -> str:  # type: ignore[override]  # noqa: N802
        """None but a list item's number, which stays as it was written."""
        numbered = token.type == "list_item_open" and token.info
        return f' value="{int(token.info)}"' if numbered else ""

    def link_open(self, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
        return '<span class="link">'

    def link_close(self, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
        opening = next(tokens[n] for n in range(at, -1, -1) if tokens[n].type == "link_open")
        address = " ".join(map(str, opening.attrs.values()))
        return format_html('</span> <bdi class="address">({})</bdi>', address)

    # The answer's headings are none of the page's.
    def heading_open(self, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
        return '<p class="heading">'

    def heading_close(self, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
        return "</p>"

    def fence(self, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
        text = f"{tokens[at].info}\n{tokens[at].content}".strip("\n")
        return format_html('<pre dir="auto">{}</pre>', text)


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url


_PARSER = (
    _Parser("commonmark", {"html": False, "breaks": True}, renderer_cls=_Inert)
    .enable(["table", "strikethrough"])
    # As a reference, the line "[AI]: Yes" would vanish.
    .disable(["image", "autolink", "reference", "entity", "code"])
)


def readable(answer: str, mask: Callable[[str], str]) -> SafeString | None:
    """Of a masked answer. None where it has no formatting, or is better read as it is."""
    lines = answer.splitlines()
    width = max((line.count("|") for line in lines), default=0)
    if len(answer) > LONGEST or width * len(lines) > MOST_CELLS:
        return None
    html: str = _PARSER.render(answer)
    seen = unescape(strip_tags(html))
    unformatted = seen.split() == answer.split()
    # A table drops the cells beyond its header, and dropping a sign can put a name together.
    if unformatted or _is_cut(answer, html) or mask(seen) != seen:
        return None
    return mark_safe(html)  # noqa: S308


def _is_cut(answer: str, html: str) -> bool:
    shown = unescape(strip_tags(NUMBERED.sub(r"\1", html)))
    return sum(map(str.isalnum, shown)) < sum(map(str.isalnum, answer))
