from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Audit, Invitation, Membership, Organisation
from panels.audits.permissions import Permission
from panels.audits.team import (
    administration,
    invitation_tables,
    invitations,
    members,
    organisations,
    serializers,
)
from panels.audits.team.changing_email import set_email
from panels.audits.tokens.authentication import SessionOnly
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import ViewSet
from panels.core.api.paging import OnePage
from panels.core.api.schema import export_schema
from panels.core.imports.api import import_schema, respond
from panels.core.models import User
from panels.core.web import SignedIn

DONE = {HTTPStatus.NO_CONTENT.value: None}


class MemberViewSet(AuditViewSet[Membership]):
    """The team. A lead can change anyone's roles, their own too."""

    permission = Permission.MANAGE
    queryset = Membership.objects.none()
    serializer_class = serializers.MemberSerializer
    pagination_class = OnePage
    lookup_field = "user"

    def list(self, request: Request, slug: str) -> Response:
        return self.listed(members.members_of(self.audit))

    def update(self, request: Request, slug: str, user: int) -> Response:
        member = members.get_member(self.audit, user)
        sent = self.sent()
        sent |= sent.pop("affiliation", {})
        members.set_roles(self.audit, member.user, actor=self.actor, **sent)
        return Response(self.get_serializer(members.get_member(self.audit, user)).data)

    def destroy(self, request: Request, slug: str, user: int) -> Response:
        member = members.get_member(self.audit, user)
        members.set_roles(self.audit, member.user, [], actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)


class OrganisationViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, AuditViewSet[Organisation]
):
    """The partners that bring people to the team."""

    permission = Permission.MANAGE
    queryset = Organisation.objects.all()
    serializer_class = serializers.OrganisationSerializer

    def perform_create(self, serializer: Any) -> None:
        organisations.save_organisation(serializer.filled(audit=self.audit), actor=self.actor)

    def update(self, request: Request, slug: str, pk: int) -> Response:
        sent = self.checked(instance=self.get_object())
        self.perform_create(sent)
        return Response(sent.data)


class Invitations(
    SessionOnly, mixins.ListModelMixin, mixins.DestroyModelMixin, ViewSet[Invitation]
):
    audit: Any
    queryset = Invitation.objects.none()

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.pending().filter(audit=self.audit)

    def create(self, request: Request, **kwargs: Any) -> Response:
        invitation, link = invitations.invite(self.audit, actor=self.actor, **self.sent())
        return Response({**self.get_serializer(invitation).data, "link": link}, HTTPStatus.CREATED)

    def perform_destroy(self, instance: Invitation) -> None:
        invitations.revoke(instance, actor=self.actor)


class TeamInvitationViewSet(Invitations, AuditViewSet[Invitation]):
    """Open invitations to roles in this audit. Not for API tokens."""

    permission = Permission.MANAGE
    serializer_class = serializers.TeamInvitationSerializer

    @import_schema(serializers.InvitationTableSerializer)
    @action(["POST"], detail=False, url_path="import")
    def import_table(self, request: Request, slug: str) -> Response:
        """Invite everyone in a table: email and roles; languages, organisation and repeat."""
        kind = invitation_tables.InvitationImport
        return respond(self, kind, serializers.InvitationTableSerializer, slug=slug)

    @export_schema()
    @action(detail=False, url_path="links/<extension>")
    def links(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The links of your open invitations from tables, unless they went by e-mail."""
        return invitation_tables.links_download(self.audit, extension, actor=self.actor)


class AcceptanceViewSet(SessionOnly, ViewSet[Invitation]):
    """Accept an invitation to your own address. Not for API tokens."""

    serializer_class = serializers.AcceptanceSerializer

    @extend_schema(responses=DONE)
    def create(self, request: Request) -> Response:
        invitations.accept(actor=self.actor, **self.sent())
        return Response(status=HTTPStatus.NO_CONTENT)


class Administration(SessionOnly, SignedIn):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        administration.require_administrator(self.actor)


class SiteInvitationViewSet(Administration, Invitations):
    """Open invitations to the site. For administrators, and not for API tokens."""

    audit = None
    serializer_class = serializers.SiteInvitationSerializer


class UserViewSet(Administration, mixins.ListModelMixin, ViewSet[User]):
    """Every account. For administrators, and not for API tokens."""

    queryset = User.objects.all()
    serializer_class = serializers.UserSerializer
    filterset_fields = ["email", "is_active"]

    def partial_update(self, request: Request, pk: int) -> Response:
        access = self.sent(partial=True)
        user = administration.set_access(self.get_object(), actor=self.actor, **access)
        return Response(self.get_serializer(user).data)

    @extend_schema(responses=serializers.UserSerializer)
    @action(detail=True, methods=["put"], serializer_class=serializers.NewEmailSerializer)
    def email(self, request: Request, pk: int) -> Response:
        user = set_email(self.get_object(), actor=self.actor, **self.sent())
        return Response(serializers.UserSerializer(user).data)

    @extend_schema(request=None, responses=serializers.ResetLinkSerializer)
    @action(detail=True, methods=["post"], url_path="reset-link")
    def reset_link(self, request: Request, pk: int) -> Response:
        link = administration.issue_reset_link(self.get_object(), actor=self.actor)
        return Response({"link": link})


class AuditWithoutLeadViewSet(Administration, mixins.ListModelMixin, ViewSet[Audit]):
    """Audits with no active lead. For administrators, and not for API tokens."""

    queryset = administration.audits_without_lead()
    serializer_class = serializers.AuditWithoutLeadSerializer

    @extend_schema(responses=DONE)
    @action(detail=True, methods=["post"], serializer_class=serializers.AppointmentSerializer)
    def lead(self, request: Request, pk: int) -> Response:
        administration.appoint_lead(self.get_object(), actor=self.actor, **self.sent())
        return Response(status=HTTPStatus.NO_CONTENT)
