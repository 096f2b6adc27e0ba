"""The public versions of a card: listing, storing and withdrawing them."""

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from geo1000.publishing.bundle import layout
from geo1000.publishing.bundle.writing import Draft
from geo1000.publishing.models import PublicationRequest, PublishedCard, Withdrawal
from geo1000.publishing.replies.waiting import require_replies_in
from geo1000.publishing.requests import Result, end_request, require_reason
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User


def published_cards() -> QuerySet[PublishedCard]:
    """With all that a list shows of each, but not their figures, which can be megabytes."""
    siblings = PublishedCard.objects.filter(audit=OuterRef("audit")).order_by().values("audit")
    cards = PublishedCard.objects.select_related("audit", "withdrawal", "timestamp")
    newest = Subquery(siblings.annotate(n=Count("pk")).values("n"))
    return cards.defer("card_json").annotate(newest_version=newest)  # type: ignore[no-redef]


def newest_cards() -> QuerySet[PublishedCard]:
    return published_cards().filter(version=F("newest_version"))


def require_not_withdrawn(card: PublishedCard) -> None:
    if Withdrawal.objects.filter(card=card).exists():
        raise Refused(_("This version has been withdrawn already."))


def statement(
    audit: Audit, last_wave: int | None, version: int = 0, reason: str = "", approved: bool = False
) -> layout.Statement:
    return {
        "site": settings.SITE_URL,
        "slug": audit.slug,
        "version": version,
        "reason": reason,
        "last_wave": last_wave,
        "independently_approved": approved,
        "loaded": audit.study_source.reported_by(),
    }


def statement_of(request: PublicationRequest, *, approved: bool) -> layout.Statement:
    return statement(request.audit, request.last_wave, request.version, request.reason, approved)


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
        if request.last_wave:
            require_replies_in(draft.study, audit, request.last_wave)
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
