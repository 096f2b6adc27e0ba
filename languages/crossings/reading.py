"""The card's cells, joined with what reviewers have said of them."""

from typing import Any

from django.http import Http404

from languages.crossings.actions import explanation_of, local_facts
from panels.audits.design.drafts import joint_revision
from panels.audits.models import Audit


def cells_of(card: Any) -> dict[tuple[str, str], dict[str, Any]]:
    return _by_place(card["crossings"]["cells"]) if card else {}


def get_cell(audit: Audit, card: Any, country: str, language: str) -> dict[str, Any]:
    """One that scores below the rest of its language has a `shortfall`."""
    cell = cells_of(card).get((country, language))
    if cell is None:
        raise Http404
    stored = list(explanation_of(audit, country, language).select_related("fact", "made_by"))
    facts = list(local_facts(audit, country, language))
    return cell | {
        "shortfall": _by_place(card["crossings"]["differences"]).get((country, language)),
        "explanation": stored[0] if stored else None,
        "explained": any(one.fact in facts for one in stored),
        "local_facts": facts,
        "revision": joint_revision(stored),
    }


def _by_place(rows: list[dict[str, Any]]) -> dict[tuple[str, str], dict[str, Any]]:
    return {(row["country"], row["language"]): row for row in rows}
