"""Which reference facts an answer is judged against."""

from django.db.models import QuerySet

from panels.audits.models import ReferenceFact
from panels.fieldwork.models import Observation


def facts_for(observation: Observation) -> QuerySet[ReferenceFact]:
    return ReferenceFact.objects.filter(
        audit=observation.audit_id,
        country__in=["", observation.country],
        language__in=["", observation.language],
        superseded_by=None,
    )


def answers_under(fact: ReferenceFact) -> QuerySet[Observation]:
    limits = {"country": fact.country, "language": fact.language}
    return Observation.objects.filter(
        audit=fact.audit_id, **{field: value for field, value in limits.items() if value}
    )
