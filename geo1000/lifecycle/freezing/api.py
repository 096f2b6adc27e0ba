from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.lifecycle.freezing.actions import checklist_of, start_freeze
from geo1000.lifecycle.freezing.forecast import forecast, top_up
from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from geo1000.lifecycle.freezing.question_forecast import question_forecast
from panels.audits.design.bases.api import DesignViewSet
from panels.audits.design.versions import draft_revision
from panels.core.api.endpoints import started
from panels.core.api.schema import STARTED
from panels.judging.workload import MINUTES_A_RATING

HOURS = f"At {MINUTES_A_RATING} minutes a rating."


class GapSerializer(serializers.Serializer[Any]):
    message = serializers.CharField()
    rule = serializers.CharField(allow_null=True)


class ChecklistSerializer(serializers.Serializer[Any]):
    blockers = GapSerializer(many=True)
    warnings = GapSerializer(many=True)
    revision = serializers.IntegerField(help_text="Of the whole design.")


class FreezeSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(
        required=False, help_text="The checklist's. If the design has changed, nothing is frozen."
    )


class ForecastSerializer(serializers.Serializer[Any]):
    plan = serializers.DictField(help_text="The outlook of population, languages and countries.")
    slots_by_panel = serializers.DictField(child=serializers.IntegerField())
    ratings_by_language = serializers.DictField(child=serializers.IntegerField())
    judging_hours = serializers.FloatField(help_text=HOURS)
    languages_without_judge = serializers.ListField(child=serializers.CharField())
    labelling_cost = serializers.FloatField(allow_null=True, help_text="In US dollars.")


class QuestionForecastSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField(
        help_text="The figures are for this one: the next, or the last."
    )
    waves = serializers.IntegerField()
    answers = serializers.IntegerField()
    ratings = serializers.IntegerField()
    judging_hours = serializers.FloatField(help_text=HOURS)
    api_costs = serializers.DictField(
        child=serializers.FloatField(allow_null=True), help_text="US dollars, by connection."
    )
    entities = serializers.DictField(help_text="By name, the outlook of each product's score.")
    languages = serializers.DictField(help_text="By tag, the work and the weakest outlook.")
    labels_only = serializers.ListField(child=serializers.CharField())
    languages_without_judge = serializers.ListField(child=serializers.CharField())


EITHER_FORECAST = PolymorphicProxySerializer(
    "Plan", [ForecastSerializer, QuestionForecastSerializer], resource_type_field_name=None
)


class TopUpSerializer(serializers.Serializer[Any]):
    languages = serializers.ListField(child=serializers.CharField(), max_length=1000)


class Planning(DesignViewSet):
    @extend_schema(responses=EITHER_FORECAST)
    def plan(self, request: Request, slug: str) -> Response:
        """What the design can be expected to reach."""
        if self.audit.is_question_audit:
            return Response(asdict(question_forecast(self.audit)))
        return Response(asdict(forecast(PopulationChecklist(self.audit))))

    @extend_schema(request=TopUpSerializer, responses=ForecastSerializer)
    def top_up(self, request: Request, slug: str) -> Response:
        """Give languages the targets that the plan suggests."""
        top_up(self.audit, self.sent(TopUpSerializer)["languages"], actor=self.actor)
        return self.plan(request, slug)

    @extend_schema(responses=ChecklistSerializer)
    def checklist(self, request: Request, slug: str) -> Response:
        """What blocks the freeze, and what is worth a look."""
        revision, checklist = draft_revision(self.audit), checklist_of(self.audit)
        gaps = {"blockers": checklist.blockers, "warnings": checklist.warnings}
        return Response(ChecklistSerializer({**gaps, "revision": revision}).data)

    @extend_schema(request=FreezeSerializer, responses=STARTED)
    def freeze(self, request: Request, slug: str) -> Response:
        """Draw any slots and lock the design, for good."""
        job = start_freeze(self.audit, **self.sent(FreezeSerializer), actor=self.actor)
        return started(job)
