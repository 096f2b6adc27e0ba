from django.db.models import QuerySet
from rest_framework import serializers

from panels.audits.criteria.serializers import CriteriaField
from panels.audits.design import forms
from panels.audits.design.defaults import REPEATS
from panels.audits.models import Audit, EntityName, Prompt, PromptText, Wave
from panels.audits.permissions import audits_for
from panels.core.api.serializers import RecordSerializer, RevisionSerializer

OF_A_POPULATION_AUDIT = {
    "required": False,
    "allow_blank": True,
    "help_text": "Needed in a population audit, and empty in a question audit.",
}


class VisibleAudit(serializers.SlugRelatedField[Audit]):
    def get_queryset(self) -> QuerySet[Audit]:
        return audits_for(self.context["request"].user)


class AuditSerializer(RecordSerializer[Audit]):
    criteria = CriteriaField(required=False, help_text='Send "news" for the five for news.')

    class Meta:
        model = Audit
        read_only_fields = [
            *("slug", "kind", "cycle", "frozen_at", "registration_public", "frame_source"),
        ]
        fields = [
            *read_only_fields,
            "revision",
            *forms.DetailsForm.Meta.fields,
            *forms.MethodForm.Meta.fields,
            *("judging_guide", "criteria", "double_rated_share", "study_kind", "repeats"),
            *("assisted", "label_model", "label_instructions"),
        ]
        extra_kwargs = {
            "entity": OF_A_POPULATION_AUDIT,
            "product": OF_A_POPULATION_AUDIT,
            "repeats": {"help_text": f"Of a question audit, which starts with {REPEATS}."},
        }


class EntityNameSerializer(RecordSerializer[EntityName]):
    class Meta:
        model = EntityName
        fields = ["id", "revision", *forms.EntityNameForm.Meta.fields]


class PromptTextSerializer(serializers.ModelSerializer[PromptText]):
    class Meta:
        model = PromptText
        fields = ["language", "text", "from_wave", "amendment"]


class PromptSerializer(RecordSerializer[Prompt]):
    wordings = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="By language tag. An empty wording is removed; one left out stays as it is.",
    )
    texts = PromptTextSerializer(many=True, read_only=True, help_text="With the amendments.")

    class Meta:
        model = Prompt
        fields = ["id", "revision", *forms.PromptForm.Meta.fields, "wordings", "texts"]


class WaveSerializer(serializers.ModelSerializer[Wave]):
    class Meta:
        model = Wave
        read_only_fields = ["number", "opened_at", "closed_at", "early_close_reason"]
        fields = [*read_only_fields, "starts_on", "ends_on"]


class ScheduleSerializer(RevisionSerializer):
    waves = WaveSerializer(many=True)
