"""The records of replies, as `geo1000 check` and the full bundle need them."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from geo1000.publishing.replies.models import ReplyDispute, ReplyStep
from panels.audits.models import Audit
from panels.fieldwork.models import Observation
from panels.judging.models import UnheardAppeal
from panels.method.digests import digest


def reply_records(audit: Audit) -> list[tuple[QuerySet[Any], list[str]]]:
    """Each table with a checksum, and the ledger's entries that count its rows."""
    steps = [f"reply.{kind}" for kind in ReplyStep.Kind.values]
    return [
        (audit.reply_links.all(), ["reply.offered"]),
        (audit.appeals.all(), ["reply.disputed"]),
        (ReplyDispute.objects.filter(link__audit=audit), ["reply.disputed"]),
        (UnheardAppeal.objects.filter(appeal__audit=audit), ["reply.unheard"]),
        (
            ReplyStep.objects.filter(link__audit=audit),
            steps,
        ),
    ]


def reply_texts(audit: Audit) -> Iterator[str]:
    """Only an erasure may take one away."""
    erased = audit.observations.filter(Observation.ERASED)
    appeals = audit.appeals.exclude(observation__in=erased)
    for key, sealed, text, salt in appeals.values_list(
        "pk", "digest", "text__evidence", "text__salt"
    ):
        if digest(text, salt or "") != sealed:
            yield f"The evidence of dispute {key} is missing or altered."
    stated = ReplyStep.objects.filter(link__audit=audit, kind=ReplyStep.Kind.STATED)
    for key, sealed, text, salt in stated.exclude(
        link__steps__kind=ReplyStep.Kind.ERASED
    ).values_list("link", "digest", "link__statement_text__text", "link__statement_text__salt"):
        if digest(text, salt or "") != sealed:
            yield f"The statement of reply link {key} is missing or altered."


def reply_tables(audit: Audit) -> Iterator[tuple[str, list[str], QuerySet[Any, Any]]]:
    """For the full bundle, each with its name and header. A link's key stays on the site."""
    if not audit.reply_links.exists():
        return
    links = (
        *("id", "party", "name", "first_wave", "last_wave", "made_by", "created_at"),
        *("expires_at", "ended_at", "statement_text__text", "statement_text__salt"),
    )
    disputes = (
        *("id", "dispute__link", "observation", "outcome", "made_at", "state", "ruling"),
        *("digest", "text__evidence", "text__salt"),
    )
    steps = ("link", "kind", "digest", "reason", "made_by", "made_at")
    tables: list[tuple[str, QuerySet[Any], tuple[str, ...]]] = [
        ("reply_link", audit.reply_links.all(), links),
        ("reply_dispute", audit.appeals.with_state(), disputes),
        ("reply_step", ReplyStep.objects.filter(link__audit=audit), steps),
    ]
    for name, records, fields in tables:
        header = [field.rpartition("__")[2] for field in fields]
        yield name, header, records.order_by("pk").values_list(*fields)
