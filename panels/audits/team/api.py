from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from panels.audits.models import Audit, Invitation, Membership
from panels.audits.permissions import Permission
from panels.audits.team import administration, invitations, members, serializers
from panels.audits.tokens.authentication import SessionOnly
from panels.audits.web import AuditViewSet
from panels.core.models import User
from panels.core.web import SignedIn

DONE = {HTTPStatus.NO_CONTENT.value: None}


def _valid(view: GenericViewSet[Any], **options: Any) -> dict[str, Any]:
    serializer = view.get_serializer(data=view.request.data, **options)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class MemberViewSet(AuditViewSet[Membership]):
    """The team. A lead can change anyone's roles, their own too."""

    permission = Permission.MANAGE
    queryset = Membership.objects.none()
    serializer_class = serializers.MemberSerializer
    pagination_class = None
    lookup_field = "user"
    lookup_value_converter = "int"

    def list(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(members.members_of(self.audit), many=True).data)

    def update(self, request: Request, slug: str, user: int) -> Response:
        member = members.get_member(self.audit, user)
        members.set_roles(self.audit, member.user, actor=self.actor, **_valid(self))
        return Response(self.get_serializer(members.get_member(self.audit, user)).data)

    def destroy(self, request: Request, slug: str, user: int) -> Response:
        member = members.get_member(self.audit, user)
        members.set_roles(self.audit, member.user, [], actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)


class Invitations(SessionOnly, SignedIn, mixins.ListModelMixin, GenericViewSet[Invitation]):
    audit: Any
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Invitation]:
        if getattr(self, "swagger_fake_view", False):
            return Invitation.objects.none()
        return invitations.pending().filter(audit=self.audit)

    def create(self, request: Request, **kwargs: Any) -> Response:
        invitation, link = invitations.invite(self.audit, actor=self.actor, **_valid(self))
        return Response({**self.get_serializer(invitation).data, "link": link}, HTTPStatus.CREATED)

    def destroy(self, request: Request, **kwargs: Any) -> Response:
        invitations.revoke(self.get_object(), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)


class TeamInvitationViewSet(Invitations, AuditViewSet[Invitation]):
    """Open invitations to roles in this audit. Not for API tokens."""

    permission = Permission.MANAGE
    serializer_class = serializers.TeamInvitationSerializer


class AcceptanceViewSet(SessionOnly, SignedIn, GenericViewSet[Invitation]):
    """Accept an invitation to your own address. Not for API tokens."""

    serializer_class = serializers.AcceptanceSerializer

    @extend_schema(responses=DONE)
    def create(self, request: Request) -> Response:
        invitations.accept(actor=self.actor, **_valid(self))
        return Response(status=HTTPStatus.NO_CONTENT)


class Administration(SessionOnly, SignedIn):
    lookup_value_converter = "int"

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        administration.require_administrator(self.actor)


class SiteInvitationViewSet(Administration, Invitations):
    """Open invitations to the site. For administrators, and not for API tokens."""

    audit = None
    serializer_class = serializers.SiteInvitationSerializer


class UserViewSet(Administration, mixins.ListModelMixin, GenericViewSet[User]):
    """Every account. For administrators, and not for API tokens."""

    queryset = User.objects.all()
    serializer_class = serializers.UserSerializer

    def partial_update(self, request: Request, pk: int) -> Response:
        access = _valid(self, partial=True)
        user = administration.set_access(self.get_object(), actor=self.actor, **access)
        return Response(self.get_serializer(user).data)

    @extend_schema(request=None, responses=serializers.ResetLinkSerializer)
    @action(detail=True, methods=["post"], url_path="reset-link")
    def reset_link(self, request: Request, pk: int) -> Response:
        link = administration.issue_reset_link(self.get_object(), actor=self.actor)
        return Response({"link": link})


class AuditWithoutLeadViewSet(Administration, mixins.ListModelMixin, GenericViewSet[Audit]):
    """Audits with no active lead. For administrators, and not for API tokens."""

    queryset = administration.audits_without_lead()
    serializer_class = serializers.AuditWithoutLeadSerializer

    @extend_schema(responses=DONE)
    @action(detail=True, methods=["post"], serializer_class=serializers.AppointmentSerializer)
    def lead(self, request: Request, pk: int) -> Response:
        administration.appoint_lead(self.get_object(), actor=self.actor, **_valid(self))
        return Response(status=HTTPStatus.NO_CONTENT)


router = SimpleRouter(use_regex_path=False)
router.register("audits/<slug:slug>/team", MemberViewSet, "member")
router.register("audits/<slug:slug>/invitations", TeamInvitationViewSet, "team-invitation")
router.register("acceptances", AcceptanceViewSet, "acceptance")
router.register("invitations", SiteInvitationViewSet, "site-invitation")
router.register("users", UserViewSet, "user")
router.register("audits-without-lead", AuditWithoutLeadViewSet, "audit-without-lead")
urlpatterns = router.urls
