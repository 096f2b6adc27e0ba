from django.db.models import QuerySet
from rest_framework import mixins

from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.judging.api.judge import ByTime
from panels.judging.api.serializers import HandBackSerializer
from panels.judging.hand_backs import visible_hand_backs
from panels.judging.models import HandBack


class HandBackViewSet(mixins.ListModelMixin, AuditViewSet[HandBack]):
    """The answers that judges handed back, as far as you may see them."""

    permission = Permission.READ_HISTORY
    queryset = HandBack.objects.none()
    serializer_class = HandBackSerializer
    pagination_class = ByTime

    def get_queryset(self) -> QuerySet[HandBack]:
        return visible_hand_backs(self.actor, self.audit)
