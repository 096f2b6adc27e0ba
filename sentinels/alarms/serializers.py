from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from panels.core.codes import choices
from panels.method.figures.escalations import TRANSITIONS
from panels.method.vocabulary import AlarmEnding, AlarmSource, AlarmType, EventFinding
from sentinels.alarms import escalating, samples
from sentinels.alarms.forms import LONGEST_ID
from sentinels.models import Alarm, Escalation, Sighting, Step


def _text(source: str) -> serializers.CharField:
    return serializers.CharField(source=source, read_only=True, allow_null=True, default=None)


class AlarmSerializer(serializers.ModelSerializer[Alarm]):
    observations = serializers.IntegerField(help_text="How many still raise it.")
    escalation = serializers.IntegerField(source="escalation.number", allow_null=True)
    ended_by = _text("ended_by.name")
    evidence = _text("note.text")

    class Meta:
        model = Alarm
        fields = [
            *("number", "type", "country", "language", "raised_at", "observations", "escalation"),
            *("ending", "ended_at", "ended_by", "evidence"),
        ]


class SightingSerializer(serializers.ModelSerializer[Sighting]):
    observation = serializers.CharField(source="observation.code")
    added_by = _text("added_by.name")
    evidence = _text("note.text")

    class Meta:
        model = Sighting
        fields = ["observation", "added_at", "added_by", "evidence", "lapsed_at"]


class SampleProgressSerializer(serializers.Serializer[Any]):
    slots = serializers.IntegerField()
    unanswered = serializers.IntegerField()
    unjudged = serializers.IntegerField()
    people = serializers.IntegerField(help_text="With a valid answer and a known verdict.")
    recurred = serializers.IntegerField(help_text="Those of them who saw the event.")


class StepSerializer(serializers.ModelSerializer[Step]):
    made_by = serializers.CharField(source="made_by.name")
    evidence = _text("note.text")
    sample = serializers.SerializerMethodField()

    class Meta:
        model = Step
        fields = ["kind", "made_by", "made_at", "evidence", "details", "sample"]

    @extend_schema_field(SampleProgressSerializer(allow_null=True))
    def get_sample(self, step: Step) -> dict[str, int] | None:
        return vars(self._progress[step]) if step.amendment_id else None

    @cached_property
    def _progress(self) -> dict[Step, samples.Progress]:
        """Read once for all the escalations in the response."""
        shown: Any = self.root.instance
        escalations = [shown] if isinstance(shown, Escalation) else shown
        return samples.progress_of(step for one in escalations for step in one.steps.all())


class EscalationSerializer(serializers.ModelSerializer[Escalation]):
    alarms: Any = serializers.SlugRelatedField("number", many=True, read_only=True)
    steps = StepSerializer(many=True)
    next_steps = serializers.SerializerMethodField()

    class Meta:
        model = Escalation
        fields = ["number", "alarms", "steps", "next_steps"]

    def get_next_steps(self, escalation: Escalation) -> list[str]:
        return list(TRANSITIONS[escalation.last_step])


class ProposalSerializer(serializers.Serializer[Any]):
    country = serializers.CharField(max_length=2)
    escalation = serializers.IntegerField(read_only=True)


class Evidenced(serializers.Serializer[Any]):
    evidence = serializers.CharField(allow_blank=True, default="", help_text="Refused if empty.")


class AlarmNumbers(Evidenced):
    alarms = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=10**9))


class RaiseAlarmSerializer(Evidenced):
    observation = serializers.CharField(max_length=LONGEST_ID)
    type = serializers.ChoiceField(choices(AlarmType), source="kind")


class EarlyEndSerializer(Evidenced):
    ending = serializers.ChoiceField(choices(AlarmEnding))


class EndAlarmsSerializer(AlarmNumbers, EarlyEndSerializer):
    pass


class EscalateSerializer(AlarmNumbers):
    checked = serializers.ListField(
        child=serializers.ChoiceField(list(escalating.CHECKLIST.items())), default=list
    )


class RecodingSerializer(Evidenced):
    source: Any = serializers.ChoiceField(choices(AlarmSource))


class ReplicationSerializer(Evidenced):
    people = serializers.IntegerField(default=escalating.REPLICATION_DEFAULT)


class TargetedSerializer(Evidenced):
    prevalence = serializers.FloatField(allow_null=True, help_text="Null draws no sample.")


class DecisionSerializer(Evidenced):
    finding = serializers.ChoiceField(choices(EventFinding))
    country_rates = serializers.ListField(child=serializers.CharField(max_length=2), default=list)
    critical_effect = serializers.BooleanField(help_text="False unless an alarm is Critical.")
