from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django_filters import CharFilter, FilterSet, NumberFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.collecting.models.run import MOST_CHECKS
from panels.core.api.endpoints import Endpoint
from panels.core.api.schema import export_schema
from panels.judging.blinding import ShowsResults, visible_labels
from panels.judging.labels import drawing, reading
from panels.judging.labels.budgets import budgets
from panels.judging.labels.outside_checks import checks_download
from panels.judging.labels.summary import wave_labels
from panels.judging.labels.views import InWave
from panels.judging.models import Draw, Label


class LabelSerializer(serializers.ModelSerializer[Label]):
    observation = serializers.CharField(source="observation.code")
    quote = serializers.CharField(source="text.quote", allow_null=True)
    gloss = serializers.CharField(source="text.gloss", allow_null=True)

    class Meta:
        model = Label
        fields = (
            *("observation", "outcome", "error", "fact", "quote", "gloss"),
            *("answer_language", "served_model", "made_at"),
        )


class WaveLabelsSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField()
    answers = serializers.IntegerField()
    labels = serializers.DictField(child=serializers.IntegerField(), help_text="Not checked.")
    budget = serializers.IntegerField(allow_null=True, help_text="Null until the draw.")
    checks = serializers.IntegerField(allow_null=True)
    waiting_checks = serializers.IntegerField(allow_null=True)
    settled = serializers.BooleanField(help_text="Every check has its verdict.")
    waived = serializers.BooleanField()
    opened = serializers.ListField(child=serializers.CharField(), help_text="By you.")


class BoughtSerializer(serializers.Serializer[Any]):
    scores = serializers.IntegerField()
    out_of = serializers.IntegerField()
    width = serializers.FloatField(allow_null=True, help_text="Of the middle interval.")


class DrawSerializer(serializers.Serializer[Any]):
    budget = serializers.IntegerField(min_value=1, max_value=MOST_CHECKS)
    end_labelling = serializers.BooleanField(
        default=False, help_text="Draw although the judge model has not finished."
    )


class BudgetSerializer(serializers.Serializer[Any]):
    budget = serializers.IntegerField()
    checks = serializers.IntegerField()
    certain = serializers.IntegerField()
    hours = serializers.FloatField()
    overall = BoughtSerializer()
    languages = BoughtSerializer()


class OpeningSerializer(serializers.Serializer[Any]):
    languages = serializers.ListField(child=serializers.CharField(), allow_empty=False)


class ReferralSerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(child=serializers.CharField(), help_text="Their ids.")


class LabelFilter(FilterSet):  # type: ignore[misc]
    wave = NumberFilter("observation__wave")
    language = CharFilter("observation__language")
    outcome = CharFilter()


class LabelViewSet(ShowsResults, mixins.ListModelMixin, AuditViewSet[Label]):
    """A model's labels, which are no verdicts: those you opened, and those of settled waves."""

    queryset = Label.objects.none()
    serializer_class = LabelSerializer
    filterset_class = LabelFilter

    def get_queryset(self) -> QuerySet[Label]:
        return visible_labels(self.actor, self.audit).select_related("observation", "text")


class WaveEndpoint(InWave, ShowsResults, Endpoint[Any]):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.require(self.permission)

    def totals(self) -> Response:
        return Response(WaveLabelsSerializer(wave_labels(self.audit, self.wave, self.actor)).data)


class TotalsView(WaveEndpoint):
    @extend_schema(responses=WaveLabelsSerializer)
    def get(self, request: Request, slug: str, wave: int) -> Response:
        """How far a wave's labels and checks have come."""
        return self.totals()


class OpeningView(WaveEndpoint):
    @extend_schema(request=OpeningSerializer, responses=WaveLabelsSerializer)
    def post(self, request: Request, slug: str, wave: int) -> Response:
        """Open the labels in these languages. You then check none of them."""
        reading.open_labels(self.audit, self.wave, **self.sent(OpeningSerializer), actor=self.actor)
        return self.totals()


class ReferralView(WaveEndpoint):
    @extend_schema(request=ReferralSerializer, responses=WaveLabelsSerializer)
    def post(self, request: Request, slug: str, wave: int) -> Response:
        """Send labelled answers to a judge. Their verdicts enter no score."""
        totals = self.totals()
        reading.refer(self.audit, self.sent(ReferralSerializer)["answers"], actor=self.actor)
        return totals


class DrawView(WaveEndpoint):
    queryset = Draw.objects.none()
    permission = Permission.MANAGE

    @extend_schema(responses=BudgetSerializer(many=True))
    def get(self, request: Request, slug: str, wave: int) -> Response:
        """Budgets of checks, with the hours that each costs and the scores that it buys."""
        return self.listed(budgets(self.audit, self.wave), BudgetSerializer)

    @extend_schema(request=DrawSerializer, responses=WaveLabelsSerializer)
    def post(self, request: Request, slug: str, wave: int) -> Response:
        """Draw a closed wave's checks, once."""
        drawing.draw(self.audit, self.wave, **self.sent(DrawSerializer), actor=self.actor)
        return self.totals()


class WaiverView(WaveEndpoint):
    permission = Permission.MANAGE

    @extend_schema(request=None, responses=WaveLabelsSerializer)
    def post(self, request: Request, slug: str, wave: int) -> Response:
        """Let those who opened the labels check them. The card counts such checks."""
        reading.waive_blinding(self.audit, self.wave, actor=self.actor)
        return self.totals()


class ChecksExport(WaveEndpoint):
    permission = Permission.MANAGE

    @export_schema()
    def get(self, request: Request, slug: str, wave: int, extension: str) -> StreamingHttpResponse:
        """The checks that wait, masked and without labels, for outside judges."""
        return checks_download(self.audit, self.wave, extension, actor=self.actor)
