"""Like a judge's, a coordinator's page and endpoint lie outside every audit's address."""

from typing import Any

from django.views.generic import TemplateView
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Organisation, Role
from panels.core.api.endpoints import Endpoint
from panels.core.api.paging import OnePage
from panels.core.web import SignedIn
from panels.judging.coordinating.progress import coordinated_by


class CoordinatingPage(SignedIn, TemplateView):
    template_name = "judging/coordinating.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(organisations=coordinated_by(self.actor))


class ColleagueSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    email = serializers.EmailField()
    roles = serializers.ListField(child=serializers.ChoiceField(Role.choices))
    may_rate = serializers.ListField(
        source="declaration.qualified_for", child=serializers.CharField(), default=list
    )
    asked = serializers.IntegerField()
    rated = serializers.IntegerField()


class RepeatProgressSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    repeat = serializers.IntegerField()
    stored = serializers.IntegerField()
    planned = serializers.IntegerField()


class OrganisationProgressSerializer(serializers.Serializer[Any]):
    audit = serializers.CharField(help_text="The audit's code name.")
    organisation = serializers.CharField()
    people = ColleagueSerializer(many=True)
    invited = serializers.ListField(child=serializers.EmailField(), help_text="Not joined yet.")
    repeats = RepeatProgressSerializer(many=True)


class CoordinatingView(Endpoint[Any]):
    queryset = Organisation.objects.none()
    serializer_class = OrganisationProgressSerializer
    pagination_class = OnePage

    @extend_schema(responses=OrganisationProgressSerializer(many=True))
    def get(self, request: Request) -> Response:
        """How far the people of each organisation that you coordinate have come."""
        return self.listed(coordinated_by(self.actor))
