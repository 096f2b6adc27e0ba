"""From a query to the results that it asks for, alike for pages and endpoints."""

from typing import Any

from rest_framework import serializers

from geo1000.results.of_a_population import PopulationResults
from geo1000.results.of_questions import QuestionResults
from geo1000.results.reading import Place, Results
from panels.audits.models import Audit
from panels.core.models import User
from panels.tables.spelling import as_name


def _name(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


class ScopeSerializer(serializers.Serializer[Any]):
    """Only a question audit's results can be narrowed."""

    wave = serializers.IntegerField(
        required=False, min_value=1, help_text="By default the last that has a score."
    )
    entity = _name("Its name. By default the client.")
    language = _name("Its tag. By default all that are judged.")


class PlaceSerializer(ScopeSerializer):
    product = _name("Its name.")
    question = _name("Its key.")
    topic = _name("Its name.")


def results_for(user: User, audit: Audit, **asked: Any) -> Results:
    """A name that the figures do not have is a 404."""
    place = Place(**{k: as_name(v) if isinstance(v, str) else v for k, v in asked.items()})  # type: ignore[arg-type]
    kind = QuestionResults if audit.is_question_audit else PopulationResults
    return kind(user, audit, place)
