from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design.bases.api import EditViewSet, ExportMixin, RecordViewSet
from panels.core.api.paging import OnePage
from panels.core.api.serializers import RecordSerializer
from sentinels.cycle.design import cycle_of
from sentinels.cycle.forms import CycleForm
from sentinels.cycle.schedule import export_schedule, schedule_of
from sentinels.models import Cycle, Priority


class CycleSerializer(RecordSerializer[Cycle]):
    class Meta:
        model = Cycle
        fields = ["revision", *CycleForm.Meta.fields, "priority_weights"]


class PrioritySerializer(RecordSerializer[Priority]):
    class Meta:
        model = Priority
        fields = ["id", "revision", "country", "factors"]


class VisitSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField()
    sentinel_slots = serializers.IntegerField()
    other_slots = serializers.IntegerField()
    sentinel_languages = serializers.ListField(child=serializers.CharField())


class CountryScheduleSerializer(serializers.Serializer[Any]):
    country = serializers.CharField()
    frequency = serializers.CharField()
    priority = serializers.FloatField()
    visits = VisitSerializer(many=True)


class CycleViewSet(EditViewSet):
    """The settings of the sentinel cycle."""

    serializer_class = CycleSerializer

    def get_object(self) -> Cycle:
        return cycle_of(self.audit)


class PriorityViewSet(RecordViewSet):
    """The priority factors of single countries, each from 0 to 1."""

    queryset = Priority.objects.all()
    serializer_class = PrioritySerializer
    filterset_fields = ["country"]


class MatrixViewSet(ExportMixin):
    """Each eligible country's slots by wave. For a draft, those that its freeze would draw."""

    serializer_class = CountryScheduleSerializer
    pagination_class = OnePage
    filter_backends = ()
    table = staticmethod(export_schedule)

    def list(self, request: Request, slug: str) -> Response:
        return self.listed(schedule_of(self.audit))
