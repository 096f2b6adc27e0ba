from typing import Any

from rest_framework import serializers

from panels.audits.models import Audit, Invitation, Organisation, Role
from panels.audits.reasons import LONGEST_REASON
from panels.audits.team.administration import ACCESS
from panels.core.api.serializers import RecordSerializer, RevisionSerializer
from panels.core.imports.api import ImportSerializer
from panels.core.lengths import longest
from panels.core.mail import MailState
from panels.core.models import User


def roles_field() -> serializers.ListField:
    role = serializers.ChoiceField(Role.choices)
    return serializers.ListField(child=role, allow_empty=False, max_length=len(Role))


def languages_field(**options: Any) -> serializers.ListField:
    tag = serializers.CharField(max_length=35)
    return serializers.ListField(child=tag, required=False, max_length=1000, **options)


class OrganisationField(serializers.PrimaryKeyRelatedField[Organisation]):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            queryset=Organisation.objects.none(), required=False, allow_null=True, **options
        )

    def get_queryset(self) -> Any:
        return self.context["view"].audit.organisations.all()


class OrganisationSerializer(RecordSerializer[Organisation]):
    repeats = serializers.DictField(
        child=serializers.IntegerField(min_value=1),
        required=False,
        help_text="By language, the repeat that only its auditors ask.",
    )

    class Meta:
        model = Organisation
        fields = ["id", "name", "repeats", "revision"]


class InvitationTableSerializer(ImportSerializer):
    by_email = serializers.BooleanField(default=False, help_text="Or fetch the file of links.")


class MemberSerializer(RevisionSerializer):
    user = serializers.IntegerField(source="user.pk", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    email = serializers.EmailField(source="user.email", read_only=True)
    is_active = serializers.BooleanField(source="user.is_active", read_only=True)
    roles = roles_field()
    organisation = OrganisationField(source="affiliation.organisation")
    languages = languages_field(source="affiliation.languages")


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    by_email = serializers.BooleanField(default=False, write_only=True)
    link = serializers.URLField(
        read_only=True, allow_null=True, help_text="Given once, unless it goes by e-mail."
    )
    mail_state = serializers.ChoiceField(
        MailState.choices, read_only=True, allow_null=True, help_text="Null if it is not e-mailed."
    )

    class Meta:
        model = Invitation
        fields = ["id", "email", "by_email", "link", "mail_state", "invited_by", "expires_at"]
        read_only_fields = ["invited_by", "expires_at"]


class TeamInvitationSerializer(InvitationSerializer):
    roles = roles_field()
    organisation = OrganisationField()
    languages = languages_field()

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "roles", "organisation", "languages"]


class SiteInvitationSerializer(InvitationSerializer):
    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "may_create_audits"]


class AcceptanceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=100, help_text="The last part of the link.")


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "name", "email", *ACCESS, "last_login"]
        read_only_fields = ["name", "email", "last_login"]


class NewEmailSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=longest(User, "email"))


class ResetLinkSerializer(serializers.Serializer[Any]):
    link = serializers.URLField()


class AuditWithoutLeadSerializer(serializers.ModelSerializer[Audit]):
    class Meta:
        model = Audit
        fields = ["id", "code_name"]


class AppointmentSerializer(serializers.Serializer[Any]):
    user = serializers.PrimaryKeyRelatedField(queryset=User.objects.all())
    reason = serializers.CharField(max_length=LONGEST_REASON)
