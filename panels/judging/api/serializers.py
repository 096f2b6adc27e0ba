from typing import Any

from rest_framework import serializers

from panels.audits.criteria.rubric import read
from panels.audits.criteria.serializers import CriterionSerializer
from panels.audits.facts.search import LONGEST_SEARCH
from panels.core.api.serializers import FlatSerializer, RecordSerializer
from panels.core.codes import choices
from panels.judging.forms import DeclarationForm
from panels.judging.models import Closure, Declaration, HandBack, Proficiency
from panels.judging.models.rating import STAGES
from panels.judging.record_rules import LONGEST_TEXT
from panels.judging.verdicts import JUDGED_OUTCOMES
from panels.method.vocabulary import Drift, ErrorKind


def _words() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_TEXT, allow_blank=True, required=False)


class StoredLevels(serializers.DictField):
    child = serializers.CharField()

    def to_representation(self, value: Any) -> dict[str, Any]:
        return read(value)


class AssessmentSerializer(FlatSerializer):
    outcome = serializers.ChoiceField(
        choices(JUDGED_OUTCOMES),
        required=False,
        help_text="Needed unless it follows from `levels`.",
    )
    levels = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="For each criterion's key: a level, NOT_APPLICABLE or UNKNOWN.",
    )
    drift = serializers.ChoiceField(choices(Drift))
    error = serializers.ChoiceField(choices(ErrorKind), allow_blank=True, required=False)
    other_errors = serializers.ListField(
        child=serializers.ChoiceField(choices(ErrorKind)), max_length=len(ErrorKind), required=False
    )
    fact = serializers.IntegerField(min_value=1, allow_null=True, required=False)
    claim = _words()
    note = _words()
    reason = _words()


class HandingBackSerializer(serializers.Serializer[Any]):
    reason = serializers.ChoiceField(HandBack.Reason.choices)
    note = _words()


class HandBackSerializer(serializers.Serializer[Any]):
    observation = serializers.CharField(source="observation.code")
    judge = serializers.CharField(source="judge.name")
    reason = serializers.ChoiceField(HandBack.Reason.choices)
    note = serializers.CharField(source="note.text", allow_null=True)
    made_at = serializers.DateTimeField()


class RatedSerializer(FlatSerializer):
    outcome = serializers.CharField()
    levels = StoredLevels(help_text="By criterion. One that the judge could not tell is missing.")
    drift = serializers.CharField()
    error = serializers.CharField()
    other_errors = serializers.ListField(child=serializers.CharField())
    fact = serializers.IntegerField(source="fact_id", allow_null=True)
    claim = serializers.CharField(source="words.claim")
    note = serializers.CharField(source="words.note")
    reason = serializers.CharField(source="words.reason")
    made_at = serializers.DateTimeField()


class OwnRatingSerializer(RatedSerializer):
    """Without its id or stage, which would tell a judge about the other ratings."""

    item = serializers.UUIDField(source="item_id")


class RatingSerializer(RatedSerializer):
    id = serializers.IntegerField()
    observation = serializers.CharField(source="observation.code")
    judge = serializers.CharField(source="judge_label")
    imported = serializers.BooleanField()
    stage = serializers.ChoiceField(STAGES)
    replaces = serializers.IntegerField(source="replaces_id", allow_null=True)


class SheetFactSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    statement = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    as_of = serializers.DateField(allow_null=True)
    entity = serializers.CharField(help_text="Only if it is about another than the answer's.")
    valid_from = serializers.DateField(allow_null=True)
    last_day = serializers.DateField(allow_null=True)
    holds = serializers.BooleanField(help_text="Whether a rating of this answer may cite it.")


class FactSearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=LONGEST_SEARCH, default="", help_text="Words to find.")


class SheetSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    audit = serializers.CharField(help_text="The audit's code name.")
    entity = serializers.CharField()
    other_names = serializers.ListField(
        child=serializers.CharField(), help_text="The entity's recorded names, in each script."
    )
    language = serializers.CharField()
    prompt = serializers.CharField()
    answer = serializers.CharField()
    links = serializers.ListField(child=serializers.CharField())
    facts = SheetFactSerializer(many=True)
    further_facts = serializers.BooleanField(help_text="Whether there are others to search.")
    guide = serializers.CharField()
    criteria = CriterionSerializer(many=True)
    suggested_drift = serializers.ChoiceField(choices(Drift))
    other_language = serializers.CharField(help_text="What the detector found, if it differs.")
    evidence = serializers.CharField(help_text="What someone outside the audit sent about it.")


class DisputeSerializer(serializers.Serializer[Any]):
    item = serializers.UUIDField()
    reference = serializers.CharField(help_text="The same for both judges.")
    audit = serializers.CharField()
    language = serializers.CharField()
    partner = serializers.CharField()
    your_turn = serializers.BooleanField()


class QueueSerializer(serializers.Serializer[Any]):
    waiting = serializers.IntegerField(help_text="Counted up to 1,000.")
    disputes = DisputeSerializer(many=True)


class DeclarationSerializer(RecordSerializer[Declaration]):
    audit = serializers.CharField(source="audit.code_name", read_only=True)
    entity = serializers.CharField(read_only=True, help_text="Or several, parted by commas.")
    judge = serializers.CharField(source="judge.name", read_only=True)
    languages = serializers.DictField(child=serializers.ChoiceField(Proficiency.choices))
    paused = serializers.BooleanField(read_only=True)
    practised = serializers.DictField(
        child=serializers.BooleanField(),
        read_only=True,
        help_text="For each language that has practice, whether it is passed.",
    )

    class Meta:
        model = Declaration
        fields = [
            *("audit", "entity", "judge", "languages_in_scope", "languages", "paused", "practised"),
            *DeclarationForm.Meta.fields,
            "revision",
        ]


class LanguageProgressSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    plan = serializers.CharField()
    judges = serializers.ListField(child=serializers.CharField())
    waiting = serializers.IntegerField()
    agreement = serializers.DictField(allow_null=True)
    criteria = serializers.DictField(help_text="By key, the agreement on whether it fails.")


class JudgingSerializer(serializers.Serializer[Any]):
    languages = LanguageProgressSerializer(many=True)
    declarations = DeclarationSerializer(many=True)


class ClosureSerializer(serializers.ModelSerializer[Closure]):
    class Meta:
        model = Closure
        fields = ["id", "language", "reason", "answers", "made_at"]
        read_only_fields = ["answers", "made_at"]
