from typing import Any

from rest_framework import serializers

from completion_eval.completions.metrics import LAST_RANK
from completion_eval.forms import LONGEST_NAME, LONGEST_REASON, EvaluationForm, NewEvaluationForm
from completion_eval.models import Evaluation, ResultsFile
from completion_eval.reports import MOST_K
from panels.audits.design.serializers import VisibleAudit
from panels.core.api.serializers import RecordSerializer
from panels.core.imports.api import ImportSerializer


class ResultsFileSerializer(serializers.ModelSerializer[ResultsFile]):
    class Meta:
        model = ResultsFile
        fields = [
            "id",
            "name",
            "original_name",
            "digest",
            "layout",
            "is_judgments",
            "rule",
            "added_at",
            "withdrawn",
        ]


class EvaluationSerializer(RecordSerializer[Evaluation]):
    audit = VisibleAudit("slug", required=False, allow_null=True)
    files = ResultsFileSerializer(many=True, read_only=True)

    class Meta:
        model = Evaluation
        fields = ["id", *NewEvaluationForm.Meta.fields, "created_at", "files", "revision"]
        read_only_fields = ["created_at"]


class EvaluationChangeSerializer(RecordSerializer[Evaluation]):
    reason = serializers.CharField(
        max_length=LONGEST_REASON,
        write_only=True,
        required=False,
        help_text="Needed to change the rule after results.",
    )

    class Meta:
        model = Evaluation
        fields = [*EvaluationForm.Meta.fields, "revision", "reason"]


class ResultsImportSerializer(ImportSerializer):
    name = serializers.CharField(
        max_length=LONGEST_NAME, required=False, help_text="By default, the file's."
    )
    number_rows = serializers.BooleanField(
        default=False, help_text="Tell questions apart by their order."
    )


class ReportQuerySerializer(serializers.Serializer[Any]):
    baseline = serializers.CharField(
        default="",
        trim_whitespace=False,
        help_text="The setting or run to compare the others with.",
    )
    k = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LAST_RANK),
        max_length=MOST_K,
        required=False,
        help_text="For runs: give top-k for each of these. By default 1, 5 and 10.",
    )
    cutoff = serializers.IntegerField(
        min_value=1,
        max_value=LAST_RANK,
        required=False,
        help_text="For runs: in MRR and PMRR, a rank past this is a miss.",
    )


class WithdrawalSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class EvaluationEventSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    by = serializers.CharField()
    kind = serializers.CharField()
    before = serializers.DictField(allow_null=True)
    after = serializers.DictField(allow_null=True)
    reason = serializers.CharField()
