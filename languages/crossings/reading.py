"""The card's cells, joined with what reviewers have said of them."""

from typing import Any

from django.http import Http404

from languages.crossings.actions import explanation_of, local_facts
from panels.audits.design.drafts import joint_revision
from panels.audits.models import Audit


def cells_of(card: Any) -> dict[tuple[str, str], dict[str, Any]]:
    """By country and language. A cell that scores below its language has a `shortfall`."""
    if not card:
        return {}
    crossings = card["crossings"]
    shortfalls = {(one["country"], one["language"]): one for one in crossings["differences"]}
    cells = {(cell["country"], cell["language"]): cell for cell in crossings["cells"]}
    return {place: cell | {"shortfall": shortfalls.get(place)} for place, cell in cells.items()}


def get_cell(audit: Audit, card: Any, country: str, language: str) -> dict[str, Any]:
    cell = cells_of(card).get((country, language))
    if cell is None:
        raise Http404
    stored = list(explanation_of(audit, country, language).select_related("fact", "made_by"))
    facts = list(local_facts(audit, country, language))
    return cell | {
        "explanation": stored[0] if stored else None,
        "explained": any(one.fact in facts for one in stored),
        "local_facts": facts,
        "revision": joint_revision(stored),
    }
