from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits import waves
from panels.audits.design.bases.api import DesignViewSet
from panels.audits.design.serializers import WaveSerializer
from panels.audits.models import Wave
from panels.audits.reasons import LONGEST_REASON
from panels.collecting.runs.closing import close_wave


class ClosingSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(
        default="", max_length=LONGEST_REASON, help_text="Needed before the wave's last day."
    )


class WaveViewSet(DesignViewSet, mixins.ListModelMixin):
    """Waves open and close one at a time, in order, once."""

    queryset = Wave.objects.all()
    serializer_class = WaveSerializer
    lookup_field = "number"
    lookup_url_kwarg = "wave"

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def open(self, request: Request, **kwargs: Any) -> Response:
        wave = self.get_object()
        waves.open_wave(wave, actor=self.actor)
        return Response(self.get_serializer(wave).data)

    @extend_schema(request=ClosingSerializer)
    @action(["POST"], detail=True)
    def close(self, request: Request, **kwargs: Any) -> Response:
        wave = self.get_object()
        close_wave(wave, **self.sent(ClosingSerializer), actor=self.actor)
        return Response(self.get_serializer(wave).data)
