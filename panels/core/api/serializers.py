from copy import copy
from typing import Any, TypeVar

from rest_framework import serializers

from panels.core.models import Editable, Job

Record = TypeVar("Record", bound=Editable)


# For a busy endpoint whose fields need no context: they are copied, not built anew.
class FlatSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {name: copy(field) for name, field in self._declared_fields.items()}


class RevisionSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(min_value=0, help_text="The revision that was read.")


class RecordSerializer(serializers.ModelSerializer[Record]):
    """Reads an editable record, and fills one in for an action to save. List "revision" in it."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.instance is None:
            attrs.pop("revision", None)
        elif "revision" not in attrs:
            raise serializers.ValidationError({"revision": "Send the revision that you read."})
        return attrs

    def filled(self, **fixed: Any) -> Record:
        model: Any = self.Meta.model
        record: Record = self.instance or model()
        for field, value in (self.validated_data | fixed).items():
            setattr(record, field, value)
        self.instance = record
        return record


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "progress", "created_at", "result", "errors"]
