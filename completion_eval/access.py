"""Who may see and change an evaluation. One that is hidden does not exist."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from completion_eval.models import Evaluation
from panels.audits.permissions import Permission, audits_for, denied, permissions_of
from panels.core.models import User


def evaluations_for(user: User) -> QuerySet[Evaluation]:
    shared = Q(audit__in=audits_for(user, Permission.READ_RESULTS))
    return Evaluation.objects.filter(Q(audit=None, owner=user) | shared).select_related("audit")


def get_evaluation(user: User, pk: int) -> Evaluation:
    return get_object_or_404(evaluations_for(user), pk=pk)


def may_change(user: User, evaluation: Evaluation) -> bool:
    if evaluation.audit is None:
        return user.is_active and evaluation.owner_id == user.pk
    return Permission.MANAGE in permissions_of(user, evaluation.audit)


def require_change(actor: User, evaluation: Evaluation) -> None:
    if not may_change(actor, evaluation):
        raise denied(Permission.MANAGE)
