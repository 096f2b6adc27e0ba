"""Who outside the team reads a sealed report: the holders of its links, or everyone."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from geo1000.publishing.models import PrivateReport, PublicReport, PublishedCard, ReportLink
from geo1000.publishing.reports.sealing import require_sealed
from geo1000.publishing.versions import newest_cards
from panels.audits import policies
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.method.digests import stamp_of

MOST_LINKS = 100  # that work at once, for one report


@transaction.atomic
def make_link(
    report: PrivateReport, recipient: str, days: int = ReportLink.DEFAULT_DAYS, *, actor: User
) -> tuple[ReportLink, str]:
    audit = report.audit
    require(actor, Permission.MANAGE, audit)
    require_sealed(report)
    policies.lock(audit)
    if ReportLink.live().filter(report=report).count() >= MOST_LINKS:
        message = _("A report can have %(most)s links that work. Revoke one first.")
        raise Refused(message % {"most": MOST_LINKS})
    link, address = ReportLink.give(
        "reports:linked", days, audit=audit, report=report, recipient=recipient, made_by=actor
    )
    expiry = stamp_of(link.expires_at)
    audit.log("report.link_made", actor=actor, report=report.pk, link=link.pk, expires_at=expiry)
    return link, address


@transaction.atomic
def revoke_link(link: ReportLink, *, actor: User) -> None:
    require(actor, Permission.MANAGE, link.audit)
    if link.end():
        link.audit.log("report.link_revoked", actor=actor, report=link.report_id, link=link.pk)


def public_reports() -> QuerySet[PublicReport]:
    """Withdrawing a card takes its reports out of public view too."""
    shown = PublicReport.objects.filter(ended_at=None, card__withdrawal=None)
    return shown.select_related("report__decision").defer(
        "report__card_json", "report__content_json"
    )


def card_to_stand_on(report: PrivateReport) -> PublishedCard:
    """Figures become public only as a card, so that no report goes round its review."""
    seal = require_sealed(report).seal
    assert seal
    current = newest_cards().filter(audit=report.audit, withdrawal=None).first()
    if current is None or current.seal["card"] != seal["card"]:
        raise Refused(
            _(
                "A report becomes public only when the current published card has exactly its "
                "figures. Publish the same waves first. If they have changed, prepare a new report."
            )
        )
    return current


@transaction.atomic
def make_public(report: PrivateReport, *, with_quotes: bool = False, actor: User) -> PublicReport:
    audit = report.audit
    require(actor, Permission.MANAGE, audit)
    policies.lock(audit)
    card = card_to_stand_on(report)
    report.publications.filter(ended_at=None).update(ended_at=timezone.now())
    public = report.publications.create(card=card, with_quotes=with_quotes, made_by=actor)
    audit.log("report.made_public", actor=actor, report=report.pk, with_quotes=with_quotes)
    return public


@transaction.atomic
def make_private(report: PrivateReport, *, actor: User) -> None:
    require(actor, Permission.MANAGE, report.audit)
    policies.lock(report.audit)
    if report.publications.filter(ended_at=None).update(ended_at=timezone.now()):
        report.audit.log("report.made_private", actor=actor, report=report.pk)
