from typing import Any

from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design import drafts, prompts, serializers, wording_tables
from panels.audits.design.bases.api import DesignViewSet, ExportMixin, RecordViewSet
from panels.audits.design.bases.imports import respond_to_import
from panels.audits.models import EntityName, Prompt, Wave
from panels.audits.waves import schedule_waves
from panels.core.imports.api import import_schema


class EntityNameViewSet(RecordViewSet):
    """The entity's names, by script."""

    queryset = EntityName.objects.all()
    serializer_class = serializers.EntityNameSerializer
    filterset_fields = ["script", "kind"]


class PromptViewSet(ExportMixin, RecordViewSet):
    """Prompts with their wordings."""

    queryset = Prompt.objects.prefetch_related("texts")
    serializer_class = serializers.PromptSerializer
    filterset_fields = ["asked"]
    remove = staticmethod(prompts.delete_prompt)
    table = staticmethod(wording_tables.export_wordings)

    def perform_update(self, serializer: Any) -> None:
        typed = serializer.validated_data.pop("wordings", {})
        prompts.save_prompt(serializer.filled(audit=self.audit), wordings=typed, actor=self.actor)

    @import_schema()
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_wordings(self, request: Request, slug: str) -> Response:
        """A table of language, wording and prompt."""
        return respond_to_import(self, wording_tables.WordingImport)


class ScheduleViewSet(DesignViewSet):
    """The waves' dates, read and replaced as a whole. Waves are numbered in the order sent."""

    queryset = Wave.objects.all()
    serializer_class = serializers.ScheduleSerializer

    def get_object(self) -> dict[str, Any]:
        waves = list(self.get_queryset())
        return {"revision": drafts.joint_revision(waves), "waves": waves}

    def retrieve(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    def update(self, request: Request, slug: str) -> Response:
        sent = self.sent(self.serializer_class)
        periods = [(wave["starts_on"], wave["ends_on"]) for wave in sent["waves"]]
        schedule_waves(self.audit, periods, sent["revision"], actor=self.actor)
        return self.retrieve(request, slug)
