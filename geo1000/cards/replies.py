"""The right of reply on either kind of card."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from rich.console import RenderableType
from rich.text import Text

from geo1000.cards.console import heading, plain_table, printable, score_text
from geo1000.cards.numbers import count
from geo1000.cards.words import day, listed, meaning
from panels.method.card import AnyCard, is_question_card
from panels.method.replies import DisputedScore, replies_on
from panels.method.vocabulary import DisputeState, Party
from panels.tables.spelling import as_name


class Entry(NamedTuple):
    who: str
    terms: str
    cut_short: str
    disputes: str
    statement: str | None
    instead: str


class Section(NamedTuple):
    finding: str
    scores: list[tuple[str, DisputedScore]]
    entries: list[Entry]
    gaps: list[str]


def reply_section(card: AnyCard) -> Section | None:
    if not (figures := replies_on(card)):
        return None
    replies = figures["replies"]
    return Section(
        _finding(replies),
        [(_scored(score), score) for score in figures["scores"]],
        list(map(_entry, replies)),
        list(_gaps(card, replies)),
    )


def upheld_disputes(card: AnyCard) -> int:
    figures = replies_on(card)
    return sum(one["disputes"]["upheld"] for one in figures["replies"]) if figures else 0


def reply_summary(card: AnyCard) -> Iterator[RenderableType]:
    """For a terminal."""
    if not (section := reply_section(card)):
        return
    yield heading(f"Right of reply. {section.finding}")
    if section.scores:
        rows = (
            [name, score_text(one["first"]), score_text(one["applied"])]
            for name, one in section.scores
        )
        yield plain_table(["Score", "As first judged", "With upheld disputes"], rows)
        yield "Only failures were judged again, so the second score leans high.\n"
    for entry in section.entries:
        yield Text(printable(entry.who), style="bold")
        words = f"Statement: “{entry.statement}”" if entry.statement else entry.instead
        for line in filter(None, [entry.terms, entry.cut_short, entry.disputes, words]):
            yield Text(f"  {printable(line)}")
    yield from (Text(printable(gap)) for gap in section.gaps)
    yield ""


def _finding(replies: list[dict[str, Any]]) -> str:
    made, upheld = (sum(one["disputes"][name] for one in replies) for name in ("made", "upheld"))
    if not made:
        return _("No verdict has been disputed.")
    message = _("Disputes upheld by a fresh judge: %(upheld)s of %(made)s.")
    return message % {"upheld": count(upheld), "made": count(made)}


def _scored(score: DisputedScore) -> str:
    if score["product"] is None:
        return _("Population score")
    return _("%(product)s on %(entity)s, wave %(wave)s") % score


def _who(party: str, name: str) -> str:
    return _("The vendor of %(name)s") % {"name": name} if party == Party.PRODUCT else name


def _entry(reply: Mapping[str, Any]) -> Entry:
    showed = _("It showed waves %(first_wave)s to %(last_wave)s.")
    if reply["first_wave"] == reply["last_wave"]:
        showed = _("It showed wave %(last_wave)s.")
    terms = _("Link made on %(sent)s, with the deadline %(deadline)s.") % {
        "sent": day(reply["sent_on"]),
        "deadline": day(reply["deadline"]),
    }
    cut_short, instead = "", _("No statement has come.")
    if revoked := reply["revoked_on"]:
        message = _("The link was revoked on %(day)s, before its holder had finished.")
        cut_short = message % {"day": day(revoked)}
    if reason := reply["statement_erased_because"]:
        message = _("A statement came, and the lead erased it. The reason given: %(reason)s")
        instead = message % {"reason": reason}
    who, disputes = _who(reply["party"], reply["name"]), _disputes(reply["disputes"])
    return Entry(who, f"{terms} {showed % reply}", cut_short, disputes, reply["statement"], instead)


def _disputes(counts: Mapping[str, int]) -> str:
    states = (
        f"{meaning(state, 'DisputeState')}: {count(counts[state])}."
        for state in DisputeState
        if counts[state]
    )
    return " ".join([_("Disputes made: %(made)s.") % {"made": count(counts["made"])}, *states])


def _gaps(card: AnyCard, replies: list[dict[str, Any]]) -> Iterator[str]:
    """Silence must not pass for consent where nobody was asked."""
    if is_question_card(card):
        entities = (name for name, one in card["entities"].items() if one["role"] != "topic")
        names = {Party.PRODUCT: list(card["products"]), Party.ENTITY: list(entities)}
    else:
        names = {
            Party.PRODUCT: [card["header"]["product"]],
            Party.ENTITY: [card["header"]["entity"]],
        }
    asked = {(one["party"], one["name"]) for one in replies}
    if rest := [n for party in Party for n in names[party] if (party, as_name(n)) not in asked]:
        yield _("No link was made for %(names)s.") % {"names": listed(rest)}
    if unshown := [
        str(wave)
        for wave in sorted(map(int, card["waves"]))
        if not any(one["first_wave"] <= wave <= one["last_wave"] for one in replies)
    ]:
        yield _("Waves that no link showed: %(waves)s.") % {"waves": ", ".join(unshown)}
