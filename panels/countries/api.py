from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design.bases.api import EditViewSet, ExportMixin
from panels.audits.design.bases.imports import respond_to_import
from panels.core.api.serializers import RevisionSerializer
from panels.core.imports.api import import_schema
from panels.countries import exports, frame, imports, registry, serializers
from panels.countries.models import Cell, Country
from panels.method import study


class CountryViewSet(ExportMixin, EditViewSet):
    """The Country Eligibility Registry. Territories change status; they are never removed."""

    queryset = Country.objects.all()
    serializer_class = serializers.CountrySerializer
    filterset_fields = ["status", "frequency"]
    lookup_field = "code"
    lookup_value_converter = "str"
    save = staticmethod(registry.save_country)
    table = staticmethod(exports.export_registry)

    @extend_schema(request=serializers.CountryChangesSerializer, responses={204: None})
    @action(["post"], detail=False)
    def bulk(self, request: Request, slug: str) -> Response:
        changes = self.sent(serializers.CountryChangesSerializer)
        countries = self.as_read(changes.pop("revisions"))
        registry.edit_countries(self.audit, countries, changes, actor=self.actor)
        return Response(status=204)

    @import_schema(serializers.VendorListSerializer)
    @action(["post"], detail=False, url_path="vendor-list")
    def vendor_list(self, request: Request, slug: str) -> Response:
        """A vendor's list of supported countries, as text."""
        return respond_to_import(self, imports.VendorListImport, serializers.VendorListSerializer)

    @import_schema(serializers.PopulationFileSerializer)
    @action(["post"], detail=False)
    def populations(self, request: Request, slug: str) -> Response:
        """Populations or eligible shares, such as a World Bank or UN table as downloaded."""
        return respond_to_import(
            self, imports.PopulationImport, serializers.PopulationFileSerializer
        )

    @import_schema()
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_table(self, request: Request, slug: str) -> Response:
        """A table of country, status, population and frequency."""
        return respond_to_import(self, imports.RegistryTableImport)


class FrameViewSet(ExportMixin):
    """The frame, which has one revision as a whole."""

    queryset = Cell.objects.all()
    serializer_class = serializers.FrameSerializer
    table = staticmethod(exports.export_frame)

    def retrieve(self, request: Request, slug: str) -> Response:
        self.audit.refresh_from_db()
        cells = frame.current_frame(self.audit)
        state = {
            "revision": frame.frame_revision(cells),
            "frame_source": self.audit.frame_source,
            "faults": frame.frame_faults(self.audit, cells),
            "cells": cells,
            "awaited": frame.awaited_cells(self.audit, cells),
        }
        return Response(self.get_serializer(state).data)

    @extend_schema(request=RevisionSerializer)
    @action(["post"], detail=False)
    def accept(self, request: Request, slug: str) -> Response:
        """Mark the frame as reviewed, with any `awaited` cells. It stops following CLDR."""
        frame.accept_frame(self.audit, **self.sent(RevisionSerializer), actor=self.actor)
        return self.retrieve(request, slug)

    @extend_schema(request=serializers.CellChangeSerializer)
    @action(["post"], detail=False)
    def cell(self, request: Request, slug: str) -> Response:
        """Add, change or remove a cell. The frame then counts as reviewed."""
        sent = self.sent(serializers.CellChangeSerializer)
        revision = sent.pop("revision")
        frame.set_cell(self.audit, study.Cell(**sent), revision, actor=self.actor)
        return self.retrieve(request, slug)

    @extend_schema(request=RevisionSerializer)
    @action(["post"], detail=False)
    def cldr(self, request: Request, slug: str) -> Response:
        """Go back to the unreviewed CLDR frame."""
        frame.return_to_cldr(self.audit, **self.sent(RevisionSerializer), actor=self.actor)
        return self.retrieve(request, slug)

    @import_schema()
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_table(self, request: Request, slug: str) -> Response:
        """Replace the frame with a table of country, language and population."""
        return respond_to_import(self, imports.FrameImport)
