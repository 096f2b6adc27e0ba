"""What a link's holder does. Sending the same again is safe, and nothing can be taken back."""

import secrets

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from geo1000.publishing.replies.models import ReplyDispute, ReplyLink, ReplyStep, StatementText
from geo1000.publishing.replies.reading import readable_answers
from panels.audits import policies
from panels.core.errors import Refused
from panels.core.record_rules import Rule, enforce, text_rules
from panels.judging.models import Appeal, AppealText
from panels.method.digests import digest
from panels.method.replies import FAILURES
from panels.tables.faults import N_

MOST_DISPUTES = 200
LONGEST_EVIDENCE = 2_000
LONGEST_STATEMENT = 3_000


def require_unfinished(link: ReplyLink) -> None:
    if link.steps.filter(kind=ReplyStep.Kind.FINISHED).exists():
        raise Refused(_("You have finished your reply, so nothing can be added to it."))


def require_room(link: ReplyLink) -> None:
    require_unfinished(link)
    if link.disputes.count() >= MOST_DISPUTES:
        raise Refused(_("A link can dispute %(most)s verdicts.") % {"most": MOST_DISPUTES})


def require_no_statement(link: ReplyLink) -> None:
    require_unfinished(link)
    if link.steps.filter(kind=ReplyStep.Kind.STATED).exists():
        raise Refused(_("You have given your statement, and it cannot be changed."))


@transaction.atomic
def dispute(link: ReplyLink, answer_id: int, evidence: str) -> Appeal:
    evidence = _checked("evidence", evidence, LONGEST_EVIDENCE)
    _lock(link)
    locked = readable_answers(link).select_for_update(no_key=True, of=["self"])
    answer = get_object_or_404(locked, pk=answer_id)
    last_reopening = answer.reopenings.aggregate(last=Max("pk", default=0))["last"]
    verdict = {"observation": answer, "party": link.party, "last_reopening": last_reopening}
    if earlier := Appeal.objects.filter(**verdict).first():
        if AppealText.objects.filter(appeal=earlier, evidence=evidence).exists():
            return earlier
        raise Refused(_("You have disputed this verdict already."))
    require_room(link)
    if answer.outcome not in FAILURES:
        raise Refused(_("Only an answer that people judged to fail can be disputed."))
    salt = secrets.token_hex(16)
    appeal = Appeal.objects.create(
        audit=link.audit, outcome=answer.outcome, digest=digest(evidence, salt), **verdict
    )
    AppealText.objects.create(appeal=appeal, evidence=evidence, salt=salt)
    ReplyDispute.objects.create(appeal=appeal, link=link)
    link.audit.log("reply.disputed", actor=None, link=link.pk, digest=appeal.digest)
    return appeal


@transaction.atomic
def give_statement(link: ReplyLink, statement: str) -> None:
    statement = _checked("statement", statement, LONGEST_STATEMENT)
    _lock(link)
    if StatementText.objects.filter(link=link, text=statement).exists():
        return
    require_no_statement(link)
    text = StatementText.objects.create(link=link, text=statement, salt=secrets.token_hex(16))
    step = link.steps.create(kind=ReplyStep.Kind.STATED, digest=digest(statement, text.salt))
    link.audit.log("reply.stated", actor=None, link=link.pk, digest=step.digest)


@transaction.atomic
def finish(link: ReplyLink) -> None:
    """Publishing no longer waits for the deadline. The link can still be read until then."""
    _lock(link)
    if link.steps.get_or_create(kind=ReplyStep.Kind.FINISHED)[1]:
        link.audit.log("reply.finished", actor=None, link=link.pk)


def _lock(link: ReplyLink) -> None:
    """A reply comes wholly before a revocation or a publication, or not at all."""
    policies.lock(link.audit)
    if not ReplyLink.live().filter(pk=link.pk).exists():
        raise Http404


def _checked(field: str, text: str, longest: int) -> str:
    text = text.replace("\r\n", "\n").strip()
    written = Rule((field,), lambda text: not text, N_("Write something first."))
    enforce((written, *text_rules(field, longest)), {field: text})
    return text
