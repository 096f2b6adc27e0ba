"""A request to publish: who may decide on it, and how it ends."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from geo1000.publishing.models import PublicationDecision, PublicationRequest
from panels.audits import policies
from panels.audits.models import Audit, Role
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User

LONGEST_REASON = 1000
Result = PublicationDecision.Result


def waiting(audit: Audit) -> QuerySet[PublicationRequest]:
    """At most one: a new request cancels the one before."""
    return audit.publication_requests.filter(decision=None).defer("card_json")


def awaiting_approval(reviewer: User, audit: Audit) -> PublicationRequest | None:
    """The request that this person can decide, in one query."""
    reviews = audit.memberships.filter(user=reviewer, role=Role.REVIEWER)
    return (
        waiting(audit).filter(audit__in=reviews.values("audit")).exclude(asked_by=reviewer).first()
    )


def has_other_reviewer(audit: Audit, asker: User) -> bool:
    reviewers = audit.memberships.filter(role=Role.REVIEWER, user__is_active=True)
    return reviewers.exclude(user=asker).exists()


def require_reviewer(request: PublicationRequest, actor: User) -> None:
    require(actor, Permission.REVIEW, request.audit)
    if actor == request.asked_by:
        raise PermissionDenied(_("Another reviewer must decide on your own request."))


def require_waiting(request: PublicationRequest) -> None:
    if decision := PublicationDecision.objects.filter(request=request).first():
        raise Refused(_("This request has ended: %(result)s.") % {"result": decision})


def require_reason(reason: str, message: str) -> str:
    if not reason.strip():
        raise ValidationError({"reason": message})
    if len(reason) > LONGEST_REASON:
        too_long = _("Keep the reason to %(most)s characters.") % {"most": LONGEST_REASON}
        raise ValidationError({"reason": too_long})
    return reason.strip()


@transaction.atomic
def reject(request: PublicationRequest, reason: str, *, actor: User) -> None:
    require_reviewer(request, actor)
    note = require_reason(reason, _("Say why the card is rejected."))
    end_request(request, Result.REJECTED, note, actor=actor)


@transaction.atomic
def cancel(request: PublicationRequest, *, actor: User) -> None:
    require(actor, Permission.MANAGE, request.audit)
    end_request(request, Result.CANCELLED, actor=actor)


@transaction.atomic
def end_request(
    request: PublicationRequest, result: Result, note: str = "", *, actor: User | None
) -> None:
    policies.lock(request.audit)
    require_waiting(request)
    PublicationDecision.objects.create(request=request, result=result, note=note, made_by=actor)
    request.audit.log(f"publication.{result}", actor=actor, request=request.pk)
