from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from languages.models import LocalDifference
from languages.reviewing import keep_evidence, reviewing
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
