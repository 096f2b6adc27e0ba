from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response

from panels.core.api.endpoints import Endpoint, started
from panels.core.api.schema import STARTED, Method
from panels.core.imports import base
from panels.core.models import Upload
from panels.tables.faults import quoted
from panels.tables.source import ENCODINGS


class LayoutPart(serializers.JSONField):
    """A JSON object in a multipart field, whose values `child` checks."""

    def __init__(self, child: "serializers.Field[Any, Any, Any, Any]", help_text: str) -> None:
        super().__init__(default=dict, help_text=help_text)
        self.shape = serializers.DictField(child=child)

    def to_internal_value(self, data: Any) -> Any:
        try:
            return self.shape.run_validation(super().to_internal_value(data))
        except RecursionError:
            self.fail("invalid")


class ImportSerializer(serializers.Serializer[Any]):
    """Any further fields reach the import as its options."""

    file = serializers.FileField()
    preview = serializers.BooleanField(default=False, help_text="Check and report; store nothing.")
    encoding = serializers.ChoiceField(
        ENCODINGS, required=False, help_text="Of a text file. By default it is detected."
    )
    sheet = serializers.CharField(
        required=False,
        trim_whitespace=False,
        help_text="Of a workbook. By default, the one that has the columns.",
    )
    mapping = LayoutPart(serializers.CharField(allow_null=True), "The header for each column.")
    values = LayoutPart(
        serializers.DictField(child=serializers.CharField(allow_blank=True)),
        "For a column, what each of the file's values means.",
    )


class ReportSerializer(serializers.Serializer[Any]):
    summary = serializers.CharField()
    lists = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))


def import_schema(
    serializer: type[ImportSerializer] = ImportSerializer,
) -> Callable[[Method], Method]:
    responses = {200: ReportSerializer, **STARTED}
    return extend_schema(request={"multipart/form-data": serializer}, responses=responses)


def respond(
    view: Endpoint[Any],
    kind: type[base.Import],
    serializer: type[ImportSerializer] = ImportSerializer,
    /,
    **options: Any,
) -> Response:
    """Answer with the import's report or with its job."""
    data = view.sent(serializer)
    file, preview = data.pop("file"), data.pop("preview")
    layout = base.Layout(mapping=data.pop("mapping"), values=data.pop("values"))
    upload = base.receive(kind, file, data | options, actor=view.actor)
    try:
        _require_known_columns(kind, upload, layout)
    except Exception:
        base.discard(upload)
        raise
    if not preview:
        return started(base.start(upload, layout))
    try:
        running = kind(upload, layout)
        with closing(running):
            report = running.check()
        if code_page := running.code_page():
            heading = _("Read as %(encoding)s. If these words are wrong, name the encoding")
            report.lists[heading % {"encoding": code_page.encoding}] = code_page.words()
        return Response(asdict(report))
    finally:
        base.discard(upload)


def _require_known_columns(kind: type[base.Import], upload: Upload, layout: base.Layout) -> None:
    """Passing over a misspelt name would import the file as if nothing had been chosen."""
    if not any(layout.values()):
        return
    known = [column.name for column in kind(upload, layout).own_columns()]
    for part, names in (("mapping", layout["mapping"]), ("values", layout["values"])):
        if unknown := [name for name in names if name not in known]:
            message = _("This import has no column %(name)s. Its columns are: %(known)s.")
            details = {"name": quoted(unknown[0]), "known": ", ".join(known) or "–"}
            raise serializers.ValidationError({part: message % details})
