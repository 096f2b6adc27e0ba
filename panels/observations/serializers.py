from typing import Any

from rest_framework import serializers

from panels.audits.waves import MOST_WAVES
from panels.core.codes import choices
from panels.core.imports.api import ImportSerializer
from panels.fieldwork.models import Evidence, Observation, ValidityCheck
from panels.method.vocabulary import Invalidity
from panels.observations.forms import LONGEST_NOTE, LONGEST_PREFIX

Plain = serializers.Serializer[Any]
OF_QUESTIONS = "Only in a question audit."
OF_ROWS_WITHOUT_ONE = f"{OF_QUESTIONS} Of rows that name none, spelt as in the design."


class ObservationSerializer(Plain):
    """An observation as far as the caller may see it. Text is null once it is erased."""

    key = serializers.IntegerField(help_text="Its place in this API's addresses.")
    id = serializers.CharField(help_text="Its id in a study, an export or an import.")
    participant = serializers.CharField(allow_null=True, help_text="Null if no person is named.")
    wave = serializers.IntegerField()
    panel = serializers.CharField(required=False, help_text="Only in a population audit.")
    product = serializers.CharField(required=False, help_text=OF_QUESTIONS)
    entity = serializers.CharField(required=False, allow_null=True, help_text=OF_QUESTIONS)
    question = serializers.CharField(required=False, help_text=OF_QUESTIONS)
    is_open = serializers.BooleanField(required=False, help_text=OF_QUESTIONS)
    repeat = serializers.IntegerField(required=False, help_text=OF_QUESTIONS)
    country = serializers.CharField()
    language = serializers.CharField()
    invalid = serializers.CharField(help_text="The reason, or empty if it is valid.")
    observed_at = serializers.DateTimeField(allow_null=True)
    origin = serializers.ChoiceField(Observation.Origin.choices)
    model_label = serializers.CharField()
    plan = serializers.CharField()
    digest = serializers.CharField()
    prompt = serializers.CharField(allow_null=True)
    answer = serializers.CharField(allow_null=True)
    links = serializers.ListField(child=serializers.CharField(), allow_null=True)
    outcome = serializers.CharField(help_text="Empty until judged, or while `verdict_hidden`.")
    error = serializers.CharField()
    drift = serializers.CharField()
    levels = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="Only in an audit with criteria."
    )
    verdict_hidden = serializers.BooleanField()
    kept_from_judges = serializers.CharField(
        help_text="labels_only, awaits_draw, not_drawn or empty."
    )
    erased_at = serializers.DateTimeField(allow_null=True)
    reused_text = serializers.BooleanField()
    reused_screenshot = serializers.BooleanField()
    tags = serializers.ListField(child=serializers.CharField())


class EventSerializer(Plain):
    at = serializers.DateTimeField()
    kind = serializers.CharField()
    title = serializers.CharField()
    by = serializers.CharField()
    details = serializers.DictField(child=serializers.CharField())


class EvidenceSerializer(serializers.ModelSerializer[Evidence]):
    class Meta:
        model = Evidence
        fields = ["digest", "media_type", "size"]


class WholeObservationSerializer(ObservationSerializer):
    revision = serializers.IntegerField(help_text="How often its validity has been checked.")
    evidence = EvidenceSerializer(many=True)
    history = EventSerializer(many=True)


class NoteSerializer(Plain):
    note = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_NOTE)


class ValiditySerializer(NoteSerializer):
    reason = serializers.ChoiceField(
        choices(Invalidity), allow_blank=True, help_text="Empty if the observation is valid."
    )
    revision = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="The revision that was read. To contradict a later check is a conflict.",
    )


class RemovalDecisionSerializer(NoteSerializer):
    approve = serializers.BooleanField()


class ValidityCheckSerializer(serializers.ModelSerializer[ValidityCheck]):
    made_by = serializers.CharField(source="made_by.name")
    note = serializers.CharField(source="note.text", allow_null=True)

    class Meta:
        model = ValidityCheck
        fields = ["id", "observation", "reason", "result", "note", "made_by", "made_at"]


class TagsSerializer(Plain):
    tags = serializers.ListField(child=serializers.CharField(), max_length=1_000)


class RecordImportSerializer(ImportSerializer):
    id_prefix = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_PREFIX)
    without_drift = serializers.BooleanField(
        default=False, help_text="Store UNKNOWN where a judged row has no drift."
    )
    without_error = serializers.BooleanField(
        default=False, help_text=f"{OF_QUESTIONS} Take an ISSUE or CRITICAL with no kind of error."
    )


class ObservationImportSerializer(RecordImportSerializer):
    wave = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_WAVES,
        help_text="Of rows that name none. By default, the open wave.",
    )
    default_product = serializers.CharField(required=False, help_text=OF_ROWS_WITHOUT_ONE)
    default_language = serializers.CharField(required=False, help_text=OF_ROWS_WITHOUT_ONE)
    other_wordings = serializers.BooleanField(
        default=False, help_text=f"{OF_QUESTIONS} Keep rows whose wording is not the design's."
    )


class FunnelSerializer(Plain):
    computed_at = serializers.DateTimeField(allow_null=True)
    stale = serializers.BooleanField()
    cells = serializers.ListField(child=serializers.DictField())
