from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.lifecycle.amendments import actions
from geo1000.lifecycle.amendments.fact_api import FactAmendments
from panels.audits.design.bases.api import DesignViewSet
from panels.audits.design.canonical import sealed_texts
from panels.audits.design.registration import show_registration
from panels.audits.design.versions import additions
from panels.audits.models import DesignVersion, PromptText
from panels.audits.reasons import LONGEST_REASON
from panels.core.api.endpoints import started
from panels.core.api.schema import STARTED
from panels.core.codes import choices
from panels.method.vocabulary import Frequency
from sentinels.cycle.raising import raise_frequency


class VersionSerializer(serializers.ModelSerializer[DesignVersion]):
    class Meta:
        model = DesignVersion
        fields = ["number", "digest", "reason", "made_at"]


class WholeVersionSerializer(VersionSerializer):
    added = serializers.SerializerMethodField()
    texts = serializers.SerializerMethodField(help_text="What this version sealed, with salts.")

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "added", "design", "texts"]

    def get_texts(self, version: DesignVersion) -> list[dict[str, Any]]:
        return [dict(text) for text in sealed_texts(version.audit, [version])]

    def get_added(self, version: DesignVersion) -> dict[str, Any]:
        before = version.audit.versions.filter(number=version.number - 1).first()
        return additions(before, version) if before else {}


class AmendmentSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class FrequencyAmendmentSerializer(AmendmentSerializer):
    country = serializers.CharField()
    frequency = serializers.ChoiceField(choices(Frequency))


class PromptAmendmentSerializer(AmendmentSerializer):
    prompt = serializers.IntegerField(source="prompt_id")
    language = serializers.CharField()
    text = serializers.CharField()


class ReservesAmendmentSerializer(AmendmentSerializer):
    wave = serializers.IntegerField()
    count = serializers.IntegerField()
    country = serializers.CharField(default="")
    language = serializers.CharField(default="")


class RegistrationSerializer(serializers.Serializer[Any]):
    public = serializers.BooleanField()


class VersionViewSet(FactAmendments, mixins.ListModelMixin, mixins.RetrieveModelMixin):
    """The frozen design and its amendments. `digest` is the SHA-256 of `design` (RFC 8785)."""

    queryset = DesignVersion.objects.defer("design")
    lookup_field = "number"
    lookup_url_kwarg = "version"

    def get_serializer_class(self) -> type[VersionSerializer]:
        return VersionSerializer if self.action == "list" else WholeVersionSerializer

    @extend_schema(request=FrequencyAmendmentSerializer, responses={201: WholeVersionSerializer})
    @action(["POST"], detail=False)
    def frequency(self, request: Request, slug: str) -> Response:
        """Raise a country's frequency class for the waves that have not opened."""
        raise_frequency(self.audit, **self.sent(FrequencyAmendmentSerializer), actor=self.actor)
        return self._newest()

    @extend_schema(request=PromptAmendmentSerializer, responses={201: WholeVersionSerializer})
    @action(["POST"], detail=False)
    def prompt(self, request: Request, slug: str) -> Response:
        """Mend a prompt's wording for the waves that have not opened."""
        sent = self.sent(PromptAmendmentSerializer)
        reason = sent.pop("reason")
        actions.mend_prompt(self.audit, PromptText(**sent), reason=reason, actor=self.actor)
        return self._newest()

    @extend_schema(request=ReservesAmendmentSerializer, responses=STARTED)
    @action(["POST"], detail=False)
    def reserves(self, request: Request, slug: str) -> Response:
        """Add reserves to a wave's slots. The job's result names the version."""
        sent = self.sent(ReservesAmendmentSerializer)
        return started(actions.add_reserves(self.audit, **sent, actor=self.actor))

    def _newest(self) -> Response:
        newest = self.audit.versions.latest("number")
        return Response(self.get_serializer(newest).data, HTTPStatus.CREATED)


class Registration(DesignViewSet):
    serializer_class = RegistrationSerializer

    def show(self, request: Request, slug: str) -> Response:
        """Let anyone read the frozen design at /registrations/SLUG/, or stop that."""
        sent = self.sent(RegistrationSerializer)
        show_registration(self.audit, **sent, actor=self.actor)
        return Response(sent)
