"""What every new observation must satisfy, whether it is captured or imported."""

import re
from collections.abc import Sequence

from panels.core.record_rules import Rule, text_rules
from panels.fieldwork.personal_details import CONTACT_DETAILS
from panels.tables.faults import N_, Amount, Phrase, quoted
from panels.tables.limits import CELL_CHARACTERS

LABELS = ("model_label", "plan")
LONGEST_LABEL = 100
MOST_LINKS = 100
# A cited link is evidence and is only ever shown as text, so an odd one is kept as it is.
# Refused are only a scheme that leads nowhere, and a script.
NO_LINK = re.compile(
    r"\s*(?:(?:\w+:/|https?:)\W*\Z|(?:javascript|vbscript|data):\S)", re.IGNORECASE
)


def _first_bad_link(links: Sequence[str] | None) -> dict[str, object] | None:
    """Only its start is quoted: a failed import keeps its faults, and no erasure reaches them."""
    for number, link in enumerate(links or (), start=1):
        if found := NO_LINK.match(link):
            return {"number": number, "start": quoted(found[0].strip())}
    return None


OBSERVATION_RULES = (
    *text_rules("answer", CELL_CHARACTERS),
    Rule(
        ("answer", "needs_answer"),
        lambda answer, needed: needed and (not answer or answer.isspace()),
        N_("Paste the answer, or say that you had no access."),
    ),
    *(rule for label in LABELS for rule in text_rules(label, LONGEST_LABEL)),
    *(
        Rule(
            (label,),
            lambda text: text and re.search(CONTACT_DETAILS, text[:LONGEST_LABEL]),
            N_("This is kept for good, so leave e-mail addresses and phone numbers out."),
        )
        for label in LABELS
    ),
    Rule(
        ("links",),
        lambda links: links and len(links) > MOST_LINKS,
        Phrase(N_("Give at most %(limit)s links."), limit=MOST_LINKS),
    ),
    Rule(
        ("links",),
        lambda links: links and len("\n".join(links)) > CELL_CHARACTERS,
        Phrase(N_("This is longer than %(limit)s characters."), limit=Amount(CELL_CHARACTERS)),
    ),
    Rule(
        ("links",),
        lambda links: links and any("\0" in link for link in links),
        N_("This holds a null character. Copy it again."),
    ),
    Rule(
        ("links",),
        _first_bad_link,
        N_(
            "Link %(number)s, which starts %(start)s, is a script or has nothing after http://."
            " Complete it, or leave it out."
        ),
    ),
)
