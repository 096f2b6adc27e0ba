"""The card's country × language cells, and what reviewers say of them."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from languages.models import LocalDifference
from languages.reviewing import keep_evidence, reviewing
from panels.audits.design.drafts import joint_revision
from panels.audits.models import Audit, ReferenceFact
from panels.audits.models.language import require_in_scope
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import country_name, language_name
from panels.countries.models import Country


def explanation_of(audit: Audit, country: str, language: str) -> QuerySet[LocalDifference]:
    return LocalDifference.objects.filter(audit=audit, country=country, language=language)


def local_facts(audit: Audit, country: str, language: str) -> QuerySet[ReferenceFact]:
    """What is true everywhere cannot explain why one country differs."""
    return ReferenceFact.objects.filter(
        audit=audit, country=country, language__in=["", language], superseded_by=None
    )


def explain(
    audit: Audit,
    country: str,
    language: str,
    fact: ReferenceFact | None,
    evidence: str,
    *,
    actor: User,
    revision: int | None = None,
) -> LocalDifference:
    """Record that this country differs within its language because the facts differ there."""
    stored = explanation_of(audit, country, language)
    with reviewing(audit, stored, revision, actor=actor):
        require_in_scope(audit, language)
        if not Country.objects.filter(audit=audit, code=country).exists():
            raise ValidationError({"country": _("This country is not in the registry.")})
        if fact is None:
            message = _(
                "A difference stays open until a reference fact explains it. "
                "Style or personalisation is no explanation."
            )
            raise Refused(message, rule="N27")
        if not local_facts(audit, country, language).contains(fact):
            message = _("Cite a current fact that is limited to %(country)s and holds in %(tag)s.")
            names = {"country": country_name(country), "tag": language_name(language)}
            raise Refused(message % names, rule="N26")
        note = keep_evidence(audit, evidence, rule="N26")
        record = stored.first() or LocalDifference(audit=audit, country=country, language=language)
        record.fact = fact
        record.sign(note, actor)
        editing.save(record, actor=actor)
        audit.log(
            "difference.explained", actor=actor, country=country, language=language, fact=fact.pk
        )
        return record


def reopen(audit: Audit, country: str, language: str, *, actor: User) -> None:
    """Withdraw an explanation. Its history stays."""
    stored = explanation_of(audit, country, language)
    with reviewing(audit, stored, None, actor=actor):
        editing.delete(get_object_or_404(stored), actor=actor)
        audit.log("difference.reopened", actor=actor, country=country, language=language)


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
