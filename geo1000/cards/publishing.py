"""Requests to publish, and the versions that come of them. The workflow supplies the figures."""

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from geo1000.cards.bundle import layout
from geo1000.cards.bundle.writing import Draft
from geo1000.cards.models import (
    PublicationDecision,
    PublicationRequest,
    PublishedCard,
    Withdrawal,
)
from panels.audits import policies
from panels.audits.models import Audit, Role
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User

LONGEST_REASON = 1000
Result = PublicationDecision.Result


def published_cards() -> QuerySet[PublishedCard]:
    """With all that a list shows of each, but not their figures, which can be megabytes."""
    siblings = PublishedCard.objects.filter(audit=OuterRef("audit")).order_by().values("audit")
    cards = PublishedCard.objects.select_related("audit", "withdrawal", "timestamp")
    newest = Subquery(siblings.annotate(n=Count("pk")).values("n"))
    return cards.defer("card_json").annotate(newest_version=newest)  # type: ignore[no-redef]


def newest_cards() -> QuerySet[PublishedCard]:
    return published_cards().filter(version=F("newest_version"))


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


def require_not_withdrawn(card: PublishedCard) -> None:
    if Withdrawal.objects.filter(card=card).exists():
        raise Refused(_("This version has been withdrawn already."))


def require_reason(reason: str, message: str) -> str:
    if not reason.strip():
        raise ValidationError({"reason": message})
    if len(reason) > LONGEST_REASON:
        too_long = _("Keep the reason to %(most)s characters.") % {"most": LONGEST_REASON}
        raise ValidationError({"reason": too_long})
    return reason.strip()


def statement(
    audit: Audit, last_wave: int | None, version: int = 0, reason: str = "", approved: bool = False
) -> layout.Statement:
    loaded = audit.kind == Audit.Kind.LOADED
    return {
        "site": settings.SITE_URL,
        "slug": audit.slug,
        "version": version,
        "reason": reason,
        "last_wave": last_wave,
        "independently_approved": approved,
        "loaded": audit.loaded_study.reported_by if loaded else None,
    }


def statement_of(request: PublicationRequest, *, approved: bool) -> layout.Statement:
    return statement(request.audit, request.last_wave, request.version, request.reason, approved)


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


def store_version(
    request: PublicationRequest, draft: Draft, *, reviewer: User | None
) -> PublishedCard:
    """From a packed draft: the decision, the seal, the card and its bundle, all or none."""
    audit, actor = request.audit, reviewer or request.asked_by
    published = PublishedCard(
        audit=audit, request=request, version=request.version, card_json=request.card_json
    )
    with transaction.atomic():
        end_request(request, Result.APPROVED if reviewer else Result.UNREVIEWED, actor=actor)
        said = statement_of(request, approved=reviewer is not None)
        entry = draft.seal(layout.PUBLISHED, said, actor=actor)
        published.seal, published.fingerprint = entry.details, entry.hash
        published.published_at = entry.at
        with draft.zip.open("rb") as packed:
            published.bundle.save(f"{entry.hash}.zip", File(packed))
    return published


@transaction.atomic
def withdraw(card: PublishedCard, reason: str, *, actor: User) -> None:
    require(actor, Permission.MANAGE, card.audit)
    reason = require_reason(reason, _("Say why the version is withdrawn."))
    policies.lock(card.audit)
    require_not_withdrawn(card)
    Withdrawal.objects.create(card=card, reason=reason, made_by=actor)
    card.audit.log("card.withdrawn", actor=actor, version=card.version, reason=reason)
