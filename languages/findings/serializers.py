from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from languages.findings.counting import Course
from languages.findings.examples import Example
from languages.findings.finding import Finding
from languages.findings.fix_api import FixSerializer
from languages.models import Tracing
from panels.audits.design.drafts import joint_revision
from panels.core.codes import choices

MOST_EXAMPLES = 50
UNCHECKED = "Model-labelled, not checked."


class ShareSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class FindingCountsSerializer(serializers.Serializer[Any]):
    answers = serializers.IntegerField(help_text="Those whose verdict shows the finding.")
    critical = serializers.IntegerField()
    scored = serializers.IntegerField(help_text="The judged answers to its own questions.")
    labels = serializers.IntegerField(help_text=f"Labels that show it. {UNCHECKED}")
    overturned = serializers.IntegerField(help_text="Further labels, whose answers judges passed.")
    labelled = serializers.IntegerField(help_text="The labelled answers to its own questions.")


class FindingWaveSerializer(FindingCountsSerializer):
    wave = serializers.IntegerField()
    course = serializers.ChoiceField(choices(Course), allow_null=True)
    rate = ShareSerializer(allow_null=True, help_text="Null unless the verdicts support one.")


class FindingPartSerializer(FindingCountsSerializer):
    name = serializers.CharField()


class FindingPlaceSerializer(serializers.Serializer[Any]):
    country = serializers.CharField()
    product = serializers.CharField(help_text="Empty in a population audit.")
    language = serializers.CharField()
    answers = serializers.IntegerField()
    critical = serializers.IntegerField()


class ExampleSerializer(serializers.Serializer[Any]):
    key = serializers.IntegerField()
    refer_as = serializers.SerializerMethodField(help_text="Its id, if it can be sent to a judge.")
    wave = serializers.IntegerField()
    product = serializers.CharField(allow_null=True)
    question = serializers.CharField(allow_null=True)
    country = serializers.CharField()
    language = serializers.CharField()
    verdict = serializers.CharField()
    model_outcome = serializers.CharField(source="label", help_text=UNCHECKED)
    quote = serializers.CharField()
    gloss = serializers.CharField(help_text="A model's English for the quote.")
    by_model = serializers.BooleanField(help_text="The quote is a model's, and no judge's claim.")

    def get_refer_as(self, example: Example) -> str | None:
        return example.code if example.can_be_referred else None


class TracingSerializer(serializers.ModelSerializer[Tracing]):
    class Meta:
        model = Tracing
        fields = ["id", "owner", "evidence", "made_at"]


class FindingShareSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    wave = serializers.IntegerField()
    answers = serializers.IntegerField()
    tracing = TracingSerializer(allow_null=True)
    owner = serializers.CharField(allow_null=True, help_text="Null unless the gates allow it.")


class CitedLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField(source="source.shown")
    page = serializers.IntegerField(source="source.page_id", help_text="Its id under sources/.")
    answers = serializers.IntegerField(help_text="Those whose verdict shows the finding.")
    labels = serializers.IntegerField(help_text=UNCHECKED)
    others = serializers.IntegerField(help_text="Other answers to its questions that cite it.")


class FindingInWaveSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField()
    languages = FindingPartSerializer(many=True)
    products = FindingPartSerializer(many=True)
    countries = FindingPartSerializer(many=True)
    questions = FindingPartSerializer(many=True)
    examples = ExampleSerializer(many=True)


class FindingSerializer(serializers.Serializer[Any]):
    key = serializers.IntegerField(help_text="The id of the fact, or 0 where none was cited.")
    statement = serializers.CharField(source="fact.statement", allow_null=True)
    entity = serializers.IntegerField(source="entity.pk", allow_null=True)
    entity_name = serializers.CharField(source="entity.name", allow_null=True)
    questions = serializers.ListField(child=serializers.CharField())
    example = ExampleSerializer(allow_null=True)
    answers = serializers.IntegerField(help_text="Verdicts, in all waves.")
    critical = serializers.IntegerField()
    products = serializers.DictField(child=serializers.IntegerField(), help_text="Its answers.")
    waves = FindingWaveSerializer(many=True)
    course = serializers.ChoiceField(choices(Course))
    fixes = FixSerializer(many=True)
    owners = serializers.DictField(child=serializers.IntegerField())
    not_traced = serializers.IntegerField()


class FindingDetailSerializer(FindingSerializer):
    places = FindingPlaceSerializer(many=True)
    shares = FindingShareSerializer(many=True)
    in_wave = serializers.SerializerMethodField()
    links = serializers.SerializerMethodField(help_text="The pages cited most in that wave.")
    revision = serializers.SerializerMethodField()

    @extend_schema_field(FindingInWaveSerializer)
    def get_in_wave(self, finding: Finding) -> Any:
        detail = self.context["detail"]
        parts = {
            "wave": detail.wave.wave,
            "languages": detail.by("language"),
            "products": detail.by("product"),
            "countries": detail.by("country"),
            "questions": detail.by("question"),
            "examples": detail.examples(detail.codes()[:MOST_EXAMPLES]),
        }
        return FindingInWaveSerializer(parts).data

    @extend_schema_field(CitedLinkSerializer(many=True))
    def get_links(self, finding: Finding) -> Any:
        return CitedLinkSerializer(self.context["detail"].sources, many=True).data

    def get_revision(self, finding: Finding) -> int:
        return joint_revision(list(finding.tracings.values()))
