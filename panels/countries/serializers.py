from typing import Any

from rest_framework import serializers

from panels.audits.design.bases.api import BulkSerializer
from panels.audits.models.audit import SHARE
from panels.core.api.serializers import RecordSerializer, RevisionSerializer
from panels.core.codes import choices
from panels.core.imports.api import ImportSerializer
from panels.countries.forms import LONGEST_SOURCE, CountryForm
from panels.countries.imports import UNITS, Measure
from panels.countries.models import Country
from panels.method.vocabulary import Eligibility, FrameSource, Frequency


class CountrySerializer(RecordSerializer[Country]):
    name = serializers.CharField(source="__str__", read_only=True)

    class Meta:
        model = Country
        read_only_fields = ["code", "residents", "share", "share_source"]
        fields = [*read_only_fields, "name", "revision", *CountryForm.Meta.fields]


class CountryChangesSerializer(BulkSerializer):
    status = serializers.ChoiceField(choices(Eligibility), required=False)
    frequency = serializers.ChoiceField(choices(Frequency), required=False)
    whole_population = serializers.BooleanField(
        required=False, help_text="Drop the eligible share."
    )


class VendorListSerializer(ImportSerializer):
    status = serializers.ChoiceField(choices(Eligibility), default=Eligibility.POPULATION.value)
    rest_outside = serializers.BooleanField(default=False, help_text="Set the others to CE-1.")


class PopulationFileSerializer(ImportSerializer):
    measure = serializers.ChoiceField(Measure.choices, default=Measure.POPULATION.value)
    year = serializers.IntegerField(required=False)
    unit = serializers.ChoiceField(
        list(UNITS.items()), required=False, help_text="Of populations. By default it is detected."
    )
    missing_share = serializers.FloatField(
        required=False,
        validators=SHARE,
        help_text="From 0 to 1, for the territories that a file of shares lacks.",
    )
    source = serializers.CharField(max_length=LONGEST_SOURCE, required=False)  # type: ignore[assignment]


class CellSerializer(serializers.Serializer[Any]):
    country = serializers.CharField()
    language = serializers.CharField()
    population = serializers.IntegerField()


class CellChangeSerializer(RevisionSerializer, CellSerializer):
    """A population of 0 removes the cell. The revision is the frame's."""


class FrameSerializer(RevisionSerializer):
    frame_source = serializers.ChoiceField(choices(FrameSource))
    faults = serializers.ListField(child=serializers.CharField())
    cells = CellSerializer(many=True)
    awaited = CellSerializer(
        many=True, help_text="CLDR's cells for countries and languages added since the review."
    )
