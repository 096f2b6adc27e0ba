from typing import Any

from rest_framework import serializers

from panels.core.api.serializers import FlatSerializer
from panels.fieldwork import keys
from panels.fieldwork.models import EntryLink, Observation, Slot
from panels.fieldwork.models.vendor import RETURNS


class CaptureSerializer(FlatSerializer):
    """JSON, or a multipart form where there are screenshots."""

    prompt = serializers.IntegerField(required=False, help_text="Needed where several are asked.")
    answer = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    access_failure = serializers.BooleanField(required=False)
    screenshots = serializers.ListField(child=serializers.FileField(), required=False)
    links = serializers.ListField(child=serializers.CharField(), required=False)
    model_label = serializers.CharField(required=False, allow_blank=True)
    plan = serializers.CharField(required=False, allow_blank=True)
    observed_at = serializers.DateTimeField(required=False)


class AuditorCaptureSerializer(CaptureSerializer):
    rank = serializers.IntegerField(
        default=0, min_value=0, help_text="The slot's `turn`: 0 for its main participant."
    )
    asker = serializers.ChoiceField(
        Observation.Asker.choices,
        required=False,
        help_text="Whose answer it is. All that one auditor asks counts as one person. "
        "Without it, the card says how many auditors filled how many slots.",
    )


class ReceiptSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    digest = serializers.CharField()


class SlotSerializer(serializers.ModelSerializer[Slot]):
    wave = serializers.IntegerField(source="wave.number")

    class Meta:
        model = Slot
        fields = ["number", "wave", "panel", "country", "language", "state", "turn", "invited"]


class WordingSerializer(serializers.Serializer[Any]):
    prompt = serializers.IntegerField(source="prompt_id")
    text = serializers.CharField()


class PlaceSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField()
    participant = serializers.CharField()
    consented_at = serializers.DateTimeField(allow_null=True)
    replaced = serializers.CharField(source="replacement.reason", allow_null=True)


class SlotDetailSerializer(SlotSerializer):
    people = PlaceSerializer(many=True)
    prompts = WordingSerializer(many=True)
    answered = serializers.IntegerField()

    class Meta(SlotSerializer.Meta):
        fields = [*SlotSerializer.Meta.fields, "people", "prompts", "answered"]


class CellSerializer(serializers.Serializer[Any]):
    country = serializers.CharField(required=False)
    language = serializers.CharField(required=False)


class ChoiceOfSlotsSerializer(CellSerializer):
    wave = serializers.IntegerField(required=False)
    panel = serializers.CharField(required=False)
    state = serializers.CharField(required=False)


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class RankSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(min_value=0)


class PersonSerializer(serializers.Serializer[Any]):
    pseudonym = serializers.CharField(default="", allow_blank=True)
    contact = serializers.CharField(
        required=False, allow_blank=True, help_text="Left out, they stay. Empty, they are removed."
    )


class PeopleSerializer(serializers.Serializer[Any]):
    people = PersonSerializer(many=True)


class ReturnsSerializer(serializers.ModelSerializer[EntryLink]):
    """In an address, `{id}` stands for the vendor's id for the person."""

    class Meta:
        model = EntryLink
        fields = RETURNS


class NewEntryLinksSerializer(ReturnsSerializer, ChoiceOfSlotsSerializer):
    class Meta:
        model = EntryLink
        fields = ("wave", "panel", "country", "language", "state", *RETURNS)


class EntryLinkSerializer(serializers.ModelSerializer[EntryLink]):
    wave = serializers.IntegerField(source="wave.number")
    url = serializers.SerializerMethodField()

    class Meta:
        model = EntryLink
        fields = ["id", "wave", "panel", "country", "language", "url", *RETURNS]

    def get_url(self, entry: EntryLink) -> str:
        return keys.entry_url(entry)


class ArrivalSerializer(serializers.Serializer[Any]):
    vendor_id = serializers.CharField(write_only=True)
    device = serializers.CharField(
        write_only=True, min_length=16, help_text="A secret of yours. Send the same one to retry."
    )
    key = serializers.CharField(read_only=True)


class BriefingSerializer(serializers.Serializer[Any]):
    """What a participant reads before agreeing. Empty texts mean the site's own."""

    owner = serializers.CharField(source="cell.audit.owner")
    product = serializers.CharField(source="cell.audit.product")
    surface = serializers.CharField(source="cell.audit.surface")
    plan = serializers.CharField(source="cell.audit.plan")
    new_chat = serializers.BooleanField(source="cell.audit.new_chat")
    signed_in = serializers.BooleanField(source="cell.audit.signed_in")
    memory = serializers.BooleanField(source="cell.audit.memory")
    web_search = serializers.BooleanField(source="cell.audit.web_search")
    country = serializers.CharField(source="cell.country")
    language = serializers.CharField(source="cell.language")
    consent = serializers.CharField(source="language.consent")
    instructions = serializers.CharField(source="language.instructions")


class ParticipationSerializer(BriefingSerializer):
    prompts = WordingSerializer(many=True, help_text="Those left to ask, once they have agreed.")
    finished = serializers.BooleanField()
    completion_code = serializers.CharField()
    return_url = serializers.CharField(help_text="Where a vendor's participant goes at the end.")
