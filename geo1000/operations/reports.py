"""Whether private reports, and the links to them, are still as the ledger recorded them."""

from collections.abc import Iterator
from hashlib import sha256

from django.core.files.storage import default_storage

from geo1000.operations.bundles import bundle_holds
from geo1000.publishing.bundle import layout
from geo1000.publishing.bundle.bag import PAYLOAD, open_bag
from geo1000.publishing.bundle.report_format import excerpts_of
from geo1000.publishing.models import ReportDecision, ReportLink
from panels.audits.models import Audit
from panels.core.storage import stored_file
from panels.method.digests import digest, stamp_of


def sealed_reports(audit: Audit) -> Iterator[str]:
    # Each side is asked for the other, since both may grow meanwhile.
    entries = audit.ledger.entries.filter(kind=layout.REPORTED)
    sealed = ReportDecision.objects.filter(report__audit=audit).exclude(fingerprint="")
    for entry in entries.exclude(hash__in=sealed.values("fingerprint")):
        yield f"The report that entry {entry.sequence} of the ledger sealed is missing."
    for decision in sealed.order_by("pk"):
        seal = entries.filter(hash=decision.fingerprint).values_list("details", flat=True).first()
        if not default_storage.exists(str(decision.bundle)):
            continue  # The check of files names it.
        if not bundle_holds(str(decision.bundle), decision.fingerprint):
            yield f"The file {decision.bundle} was altered."
        elif seal != decision.seal or not _is_as_sealed(decision):
            yield f"Report {decision.report_id} is not the one in the ledger."


def _is_as_sealed(decision: ReportDecision) -> bool:
    report = decision.report
    with open_bag(stored_file(str(decision.bundle))) as bag:
        if bag.read(PAYLOAD + layout.REPORT) != report.content_json.encode():
            return False
    content, seal = report.content, decision.seal or {}
    kept = {digest(one.words, one.salt) for one in report.excerpts.all()}
    return kept <= set(excerpts_of(content)) and (
        sha256(report.card_json.encode()).hexdigest(),
        report.last_wave,
        report.client,
        report.logo.digest if report.logo else None,
    ) == (seal["card"], seal["last_wave"], content["client"], content["logo"])


def report_links(audit: Audit) -> Iterator[str]:
    entries = audit.ledger.entries
    for link in ReportLink.live().filter(audit=audit):
        made = {"report": link.report_id, "link": link.pk, "expires_at": stamp_of(link.expires_at)}
        revoked = entries.filter(kind="report.link_revoked", details__link=link.pk).exists()
        recorded = entries.filter(kind="report.link_made", details=made).exists()
        if (revoked or not recorded) and ReportLink.live().filter(pk=link.pk).exists():
            yield f"Link {link.pk} to report {link.report_id} works, though the ledger says not."
