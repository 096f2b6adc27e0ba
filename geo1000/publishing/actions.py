"""From a lead's request to a public card. The figures are computed afresh at each step."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from geo1000.publishing import versions
from geo1000.publishing.bundle.writing import Draft
from geo1000.publishing.models import PublicationRequest, PublishedCard
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.publishing.replies.waiting import require_replies_ended
from geo1000.publishing.requests import (
    Result,
    end_request,
    has_other_reviewer,
    require_reason,
    require_reviewer,
    require_waiting,
    waiting,
)
from geo1000.results.replies import reply_record
from geo1000.results.studies import unjudged_rows
from languages.models import GateAssessment
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User
from panels.core.shown import Shown, require_as_shown
from panels.judging.labels.drawing import undrawn_waves


def closed_waves(audit: Audit) -> int:
    return audit.wave_set.filter(closed_at__isnull=False).count()


def unjudged_by_wave(audit: Audit, last_wave: int) -> dict[int, int]:
    """In order, the waves up to this one that have answers whose verdict a score waits for."""
    waiting = audit.observations.filter(wave__lte=last_wave, awaits_judges=True)
    waiting = waiting.exclude(lot__checked=False)
    return dict(waiting.values_list("wave").annotate(Count("pk")).order_by("wave"))


def last_published_wave(audit: Audit) -> int:
    return audit.cards.values_list("request__last_wave", flat=True).last() or 0


def require_publishable(audit: Audit) -> None:
    if audit.kind == Audit.Kind.REHEARSAL:
        raise Refused(_("A rehearsal is never published."))
    if audit.has_own_records:
        policies.require_frozen(audit)
        if not closed_waves(audit):
            raise Refused(_("Close a wave first. A card covers closed waves only."))


def grounds(audit: Audit, asker: User) -> Shown:
    """What a lead's decision to publish rests on. A reviewer sees the card itself."""
    reviewed = has_other_reviewer(audit, asker)
    things: dict[str, Any] = {
        _("Whether a reviewer must approve"): reviewed,
        _("Published versions"): audit.cards.count(),
        _("The request that waits"): waiting(audit).values_list("pk"),
    }
    if reviewed:
        return things
    if not audit.has_own_records:
        return things | {_("The study’s files"): audit.loaded_studies.count()}
    answers = audit.observations.filter(wave__lte=closed_waves(audit)).order_by()
    verdicts = answers.values_list("language", "outcome", "invalid").annotate(rows=Count("*"))
    return things | {
        _("The design"): audit.versions.count(),
        _("The verdicts of the closed waves"): verdicts,
        _("Gates"): GateAssessment.objects.filter(audit=audit).only("revision"),
        _("Right of reply"): reply_record(audit, closed_waves(audit)),
    }


@transaction.atomic
def start_asking(
    audit: Audit, last_wave: int | None = None, reason: str = "", *, actor: User, shown: str = ""
) -> Job:
    """Refuse at once what can be seen at once, and leave the figures to a job.

    `shown` sums up the `grounds` as a page showed them. They must still hold when the job acts.
    """
    last_wave = _allowed(audit, last_wave, reason, actor)
    arguments = {"audit": audit.pk, "last_wave": last_wave, "reason": reason, "shown": shown}
    return jobs.enqueue(ask_job, _("Preparing the card"), actor=actor, **arguments)


def ask(
    audit: Audit,
    last_wave: int | None = None,
    reason: str = "",
    *,
    actor: User | None,
    job: Job | None = None,
    shown: str = "",
) -> PublicationRequest:
    """For waves 1 to `last_wave`, by default all that are closed.

    With no other reviewer the card is published at once. The command line has no actor.
    """
    last_wave = _allowed(audit, last_wave, reason, actor)
    reviewed = actor is not None and has_other_reviewer(audit, actor)
    with judged_draft(audit, last_wave) as draft:
        if not reviewed:
            draft.pack()
        with transaction.atomic():
            _allowed(policies.lock(audit), last_wave, reason, actor)
            if shown and actor:
                require_as_shown(shown, partial(grounds, audit, actor))
            _require_news(audit, draft, reviewed=reviewed)
            for earlier in waiting(audit):
                end_request(earlier, Result.CANCELLED, actor=actor)
            request = audit.publication_requests.create(
                version=audit.cards.count() + 1,
                last_wave=last_wave,
                reason=reason.strip(),
                card_json=draft.card_json,
                job=job,
                asked_by=actor,
            )
            audit.log("publication.requested", actor=actor, request=request.pk)
            if not reviewed:
                versions.store_version(request, draft, reviewer=None)
    return request


def publish_loaded(audit: Audit, reason: str = "") -> None:
    """For the command line, where asking again, or twice at once, changes nothing."""
    try:
        ask(audit, reason=reason, actor=None)
    except (Refused, ValidationError):
        if not audit.cards.exists() or (not reason and reasons_to_correct(audit)):
            raise


def ask_job(
    job: Job, audit: int, last_wave: int | None, reason: str, shown: str = ""
) -> dict[str, Any]:
    request = PublicationRequest.objects.filter(job=job).first() or ask(
        Audit.objects.get(pk=audit), last_wave, reason, actor=job.actor, job=job, shown=shown
    )
    return _result(request)


@transaction.atomic
def start_approving(request: PublicationRequest, *, actor: User) -> Job:
    require_reviewer(request, actor)
    require_waiting(request)
    return jobs.enqueue(approve_job, _("Publishing the card"), actor=actor, request=request.pk)


def approve(request: PublicationRequest, *, actor: User) -> PublishedCard:
    """Publish the card that the reviewer saw, if the records still give exactly that card."""
    require_reviewer(request, actor)
    require_waiting(request)
    with judged_draft(request.audit, request.last_wave) as draft:
        if draft.card_json != request.card_json:
            end_request(request, Result.OUTDATED, actor=actor)
            raise Refused(_("The card has changed since this request. The lead must ask again."))
        draft.pack()
        return versions.store_version(request, draft, reviewer=actor)


def approve_job(job: Job, request: int) -> dict[str, Any]:
    assert job.actor
    stored = PublicationRequest.objects.get(pk=request)
    if not PublishedCard.objects.filter(request=stored).exists():
        approve(stored, actor=job.actor)
    return _result(stored)


@contextmanager
def judged_draft(audit: Audit, last_wave: int | None) -> Iterator[Draft]:
    with TemporaryDirectory() as place, Draft(audit, last_wave, Path(place), public=True) as draft:
        if audit.has_own_records:
            _require_judged(unjudged_rows(draft.study))
        yield draft


def _allowed(audit: Audit, last_wave: int | None, reason: str, actor: User | None) -> int | None:
    """The last wave that the card will cover."""
    if actor:
        require(actor, Permission.MANAGE, audit)
    require_publishable(audit)
    if audit.cards.exists():
        require_reason(reason, _("Say why there is a new version."))
    last_wave = settled_up_to(audit, last_wave)
    if last_wave and last_wave < last_published_wave(audit):
        raise Refused(_("A new version cannot leave out a wave that has been published."))
    return last_wave


def settled_up_to(audit: Audit, last_wave: int | None) -> int | None:
    """This wave, or the last closed one, if it and all before it are closed, drawn and judged."""
    if not audit.has_own_records:
        if last_wave is not None:
            raise ValidationError({"last_wave": _("A loaded study is published whole.")})
        return None
    closed = closed_waves(audit)
    last_wave = closed if last_wave is None else last_wave
    if not 1 <= last_wave <= closed:
        raise ValidationError({"last_wave": _("Choose a wave that has closed.")})
    if not audit.observations.filter(wave__lte=last_wave).exists():
        raise Refused(_("These waves have no observations."))
    answered = audit.observations.filter(wave__lte=last_wave)  # A missed wave has nothing to draw.
    if undrawn := [wave for wave in undrawn_waves(audit) if answered.filter(wave=wave).exists()]:
        message = _("Wave %(number)s is model-labelled and not checked. Draw its checks first.")
        raise Refused(message % {"number": undrawn[0]})
    _require_judged(sum(unjudged_by_wave(audit, last_wave).values()))
    require_replies_ended(audit, last_wave)
    return last_wave


def _require_judged(unjudged: int) -> None:
    if unjudged:
        message = ngettext(
            "%(count)s answer in these waves has no verdict yet.",
            "%(count)s answers in these waves have no verdict yet.",
            unjudged,
        )
        raise Refused(message % {"count": unjudged})


def _require_news(audit: Audit, draft: Draft, *, reviewed: bool) -> None:
    newest = audit.cards.last()
    if newest is None or newest.status == PublishedCard.Status.WITHDRAWN:
        return
    gains_approval = reviewed and not newest.seal["independently_approved"]
    if newest.card_json == draft.card_json and not gains_approval:
        message = _("Nothing has changed since version %(version)s.")
        raise Refused(message % {"version": newest.version})


def _result(request: PublicationRequest) -> dict[str, Any]:
    result = {
        "url": reverse("publishing:publish", args=[request.audit.slug]),
        "request": request.pk,
    }
    if published := PublishedCard.objects.filter(request=request).first():
        message = _("Version %(version)s is public.") % {"version": published.version}
        return result | {"message": message, "version": published.version}
    return result | {"message": _("The card is ready, and waits for a reviewer.")}
