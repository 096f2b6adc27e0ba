from http import HTTPStatus
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Wave
from panels.audits.permissions import Permission
from panels.audits.waves import MOST_WAVES
from panels.audits.web import AuditViewSet
from panels.collecting.models import CollectionPlan, Lane, Receipt, Run
from panels.collecting.models.run import HIGHEST_CAP, MOST_CHECKS
from panels.collecting.runs import actions, schedule
from panels.collecting.runs.progress import Progress, Standing
from panels.collecting.runs.quotes import quote

USD = "In US dollars."


class AcceptedQuoteSerializer(serializers.Serializer[Any]):
    requests = serializers.IntegerField(min_value=0, help_text="At most, as in the quote.")
    likely_cost = serializers.FloatField(min_value=0, help_text="At most, as in the quote.")


class RunStartSerializer(AcceptedQuoteSerializer):
    wave = serializers.IntegerField(min_value=1, max_value=MOST_WAVES)


class AcceptedScheduleSerializer(AcceptedQuoteSerializer):
    checks = serializers.IntegerField(
        min_value=1, max_value=MOST_CHECKS, required=False, help_text="To draw in each wave."
    )


class CapSerializer(serializers.Serializer[Any]):
    max_cost = serializers.FloatField(
        min_value=0, max_value=HIGHEST_CAP, allow_null=True, help_text="US dollars for each wave."
    )


class QuoteLineSerializer(serializers.Serializer[Any]):
    connection = serializers.IntegerField(source="connection.pk")
    name = serializers.CharField(source="connection")
    model = serializers.CharField()
    requests = serializers.IntegerField()
    likely_cost = serializers.FloatField(allow_null=True, help_text="Null without a price.")


class QuoteSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField()
    requests = serializers.IntegerField()
    likely_cost = serializers.FloatField(help_text="US dollars, for the models that have a price.")
    lines = QuoteLineSerializer(many=True)


class LaneSerializer(serializers.Serializer[Any]):
    connection = serializers.IntegerField(source="lane.connection_id")
    name = serializers.CharField(source="lane.connection")
    work = serializers.CharField(source="lane.kind")
    state = serializers.ChoiceField(Standing.choices, source="standing")
    pause = serializers.ChoiceField(Lane.Pause.choices, allow_blank=True)
    planned = serializers.IntegerField(source="lane.planned")
    answered = serializers.IntegerField(source="lane.answered")
    sent = serializers.IntegerField(source="lane.sent")
    in_flight = serializers.IntegerField()
    set_aside = serializers.IntegerField(help_text="Failed; resuming sends them again.")
    ended = serializers.IntegerField(help_text="Without an answer, for good.")
    failures = serializers.DictField(source="lane.failures", child=serializers.IntegerField())
    last_failure = serializers.CharField()
    cost = serializers.FloatField(source="lane.cost", help_text=USD)


class RunSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField(source="run.wave.number")
    started_at = serializers.DateTimeField(source="run.started_at")
    state = serializers.ChoiceField(Standing.choices, source="standing")
    planned = serializers.IntegerField()
    answered = serializers.IntegerField()
    cost = serializers.FloatField(help_text=USD)
    unseen_cost = serializers.FloatField(help_text="Allowed for replies that never came.")
    connections = LaneSerializer(source="lanes", many=True)

    def to_representation(self, instance: Run) -> dict[str, Any]:
        return super().to_representation(Progress(instance))


class CollectionPlanSerializer(serializers.ModelSerializer[CollectionPlan]):
    class Meta:
        model = CollectionPlan
        fields = ["max_cost", "scheduled_by", "accepted_requests", "accepted_cost", "checks"]


@extend_schema_serializer(component_name="ModelReply")
class ReceiptSerializer(serializers.ModelSerializer[Receipt]):
    raw = serializers.CharField(source="raw.body", allow_null=True, help_text="Null once erased.")

    class Meta:
        model = Receipt
        fields = [
            *("state", "input_tokens", "output_tokens", "searches", "cost", "milliseconds"),
            *("repeated", "digest", "raw"),
        ]


class QuoteViewSet(AuditViewSet[Wave]):
    """The requests that a wave still needs, and their likely cost. Reading it sends nothing."""

    permission = Permission.READ_DESIGN
    queryset = Wave.objects.all()
    serializer_class = QuoteSerializer
    lookup_field = "number"
    lookup_url_kwarg = "wave"

    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        return Response(self.get_serializer(quote(self.get_object())).data)


class RunViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, AuditViewSet[Run]):
    """The collection of each wave through its connections."""

    permission = Permission.READ_DESIGN
    queryset = Run.objects.select_related("wave")
    serializer_class = RunSerializer
    lookup_field = "wave__number"
    lookup_url_kwarg = "wave"

    @extend_schema(request=RunStartSerializer, responses={201: RunSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Accept the wave's quote. This opens the wave, and the requests are paid for."""
        sent = self.sent(RunStartSerializer)
        wave = get_object_or_404(self.audit.wave_set, number=sent.pop("wave"))
        run = actions.start_run(wave, **sent, actor=self.actor)
        return Response(self.get_serializer(run).data, HTTPStatus.CREATED)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def pause(self, request: Request, **kwargs: Any) -> Response:
        actions.pause_run(self.get_object(), actor=self.actor)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def resume(self, request: Request, **kwargs: Any) -> Response:
        actions.resume_run(self.get_object(), actor=self.actor)
        return self.retrieve(request)


class CollectionPlanViewSet(AuditViewSet[CollectionPlan]):
    """The spending cap, and whether waves start by themselves."""

    permission = Permission.READ_DESIGN
    queryset = CollectionPlan.objects.none()
    serializer_class = CollectionPlanSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(actions.plan_of(self.audit)).data)

    @extend_schema(request=CapSerializer)
    @action(["POST"], detail=False)
    def cap(self, request: Request, slug: str) -> Response:
        actions.set_cap(self.audit, **self.sent(CapSerializer), actor=self.actor)
        return self.retrieve(request, slug)

    @extend_schema(request=AcceptedScheduleSerializer)
    @action(["POST"], detail=False)
    def schedule(self, request: Request, slug: str) -> Response:
        """Let each wave start by itself. Send the figures of the last wave's quote."""
        schedule.accept_schedule(
            self.audit, **self.sent(AcceptedScheduleSerializer), actor=self.actor
        )
        return self.retrieve(request, slug)

    @extend_schema(request=None)
    @action(["POST"], detail=False)
    def stop(self, request: Request, slug: str) -> Response:
        """Stop the schedule. A run that has started goes on."""
        schedule.stop_schedule(self.audit, actor=self.actor)
        return self.retrieve(request, slug)
