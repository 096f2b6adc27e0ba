"""A lead makes practice and gold items, from a settled answer or by writing one."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.blinding import sees_verdicts, visible_observations
from panels.judging.facts import occasion_of
from panels.judging.known_answers.drafts import Drafts, Written, check_use
from panels.judging.models.known_answers import RIGHT_OUTCOMES, KnownAnswer, KnownText
from panels.judging.queue import READABLE

MOST_KNOWN = 5_000


def require_maker(audit: Audit, actor: User) -> None:
    require(actor, Permission.MANAGE, audit)
    policies.require_frozen(audit)


@transaction.atomic
def make_from(
    audit: Audit, observation: str, use: str, explanation: str = "", *, actor: User
) -> KnownAnswer:
    """Its right outcome is the answer's verdict, and it is in use only while that stands."""
    require_maker(audit, actor)
    policies.lock(audit)
    check_use(use, explanation)
    settled = visible_observations(actor, audit).filter(
        READABLE,
        code=observation,
        outcome__in=RIGHT_OUTCOMES,
        invalid="",
        early_verdict=None,
        appeals=None,
    )
    source = settled.first() if sees_verdicts(actor, audit) else None
    if source is None:
        message = _("No valid answer with this id has a text and an undisputed verdict.")
        raise ValidationError({"observation": message})
    made = audit.known_answers.filter(source=source)
    if made.current().exists() or made.filter(trials__isnull=False).exists():
        raise Refused(_("This answer is a practice or gold item already."))
    known = KnownAnswer(
        audit=audit,
        use=use,
        source=source,
        day=occasion_of(source).day,
        **{name: getattr(source, name) for name in ("outcome", "language", "country", "wave")},
        prompt=source.prompt,
        entity=source.entity,
    )
    store(audit, [KnownText(known=known, explanation=explanation.strip())], actor=actor)
    if not made.in_use().exists():
        raise Refused(
            _("A judge here also records answers, and may see no verdict until the wave closes.")
        )
    return known


@transaction.atomic
def write(audit: Audit, written: Written, *, actor: User) -> KnownAnswer:
    require_maker(audit, actor)
    policies.lock(audit)
    text = Drafts(audit).draft(written)
    if text is None:
        raise Refused(_("This answer is a practice or gold item already."))
    store(audit, [text], actor=actor)
    return text.known


def store(audit: Audit, texts: Sequence[KnownText], *, actor: User) -> None:
    """For an action that has locked the audit."""
    require_room(audit, len(texts))
    for text in texts:
        text.known.made_by = actor
    KnownAnswer.objects.bulk_create([text.known for text in texts])
    KnownText.objects.bulk_create(texts)
    if texts:
        audit.log("known_answers.added", actor=actor, added=len(texts))


def require_room(audit: Audit, count: int) -> None:
    if audit.known_answers.count() + count > MOST_KNOWN:
        message = _("An audit can have %(most)s practice and gold items.")
        raise Refused(message % {"most": MOST_KNOWN})


@transaction.atomic
def withdraw(known: KnownAnswer, *, actor: User) -> None:
    """It no longer counts for or against any judge. A gold item that is open can be finished."""
    require(actor, Permission.MANAGE, known.audit)
    if (
        KnownAnswer.objects.filter(pk=known.pk)
        .exclude(ending=KnownAnswer.Ending.WITHDRAWN)
        .update(ending=KnownAnswer.Ending.WITHDRAWN)
    ):
        known.audit.log("known_answer.withdrawn", actor=actor, item=known.pk)
