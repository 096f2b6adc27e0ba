"""A lead stops a judge, and may send their ratings back: all of them, never a chosen few."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.models import User
from panels.core.record_rules import enforce, text_rules
from panels.judging.models import Declaration, Rating, SendingBack
from panels.judging.record_rules import LONGEST_TEXT
from panels.judging.recusal import release_items, set_aside
from panels.judging.verdicts import Stage


def declaration_in(audit: Audit, judge_id: int) -> Declaration:
    """Also of someone who has left the team, since their ratings stay."""
    return get_object_or_404(audit.declarations.select_related("judge", "audit"), judge=judge_id)


def counting_ratings(declaration: Declaration) -> QuerySet[Rating]:
    """One for each answer, with rulings on disputes and those imported under their name."""
    theirs = declaration.audit.ratings.by(declaration.judge)
    return theirs.standing().exclude(stage=Stage.CONSENSUS) | theirs.rulings()


@transaction.atomic
def pause(declaration: Declaration, reason: str, *, send_back: bool = False, actor: User) -> int:
    """Says how many ratings went back. That can also follow later, while they are paused."""
    audit = declaration.audit
    is_new = _set_paused(declaration, True, reason, actor)
    languages = list(audit.language_set.values_list("tag", flat=True))
    release_items(declaration, languages)
    sent = _send_back(declaration, languages, reason, actor) if send_back else None
    if is_new:
        audit.log("judge.paused", actor=actor, user=declaration.judge_id)
    if sent:
        audit.log("ratings.sent_back", actor=actor, user=sent.judge_id, ratings=sent.ratings)
    return sent.ratings if sent else 0


def _send_back(
    declaration: Declaration, languages: list[str], reason: str, actor: User
) -> SendingBack | None:
    counts = counting_ratings(declaration).values_list("observation__wave").order_by()
    waves = dict(counts.annotate(Count("pk")))
    if not set_aside(declaration, languages):
        return None
    return declaration.audit.sendings_back.create(
        judge=declaration.judge, reason=reason.strip(), waves=waves, made_by=actor
    )


@transaction.atomic
def resume(declaration: Declaration, reason: str, *, actor: User) -> None:
    """Ratings that were sent back stay so."""
    if _set_paused(declaration, False, reason, actor):
        declaration.audit.log("judge.resumed", actor=actor, user=declaration.judge_id)


def sent_back_record(audit: Audit, last_wave: int) -> dict[str, int]:
    """For the card. It is empty unless there is something to say."""
    judges, ratings = set(), 0
    for judge, waves in audit.sendings_back.values_list("judge", "waves"):
        if count := sum(n for wave, n in waves.items() if int(wave) <= last_wave):
            judges.add(judge)
            ratings += count
    return {"judges_sent_back": len(judges), "ratings_sent_back": ratings} if ratings else {}


def _set_paused(declaration: Declaration, paused: bool, reason: str, actor: User) -> bool:
    """True if it changed. Saving locks the row, so a rating comes before it or is refused."""
    require(actor, Permission.MANAGE, declaration.audit)
    enforce(text_rules("reason", LONGEST_TEXT), {"reason": reason})
    if not reason.strip():
        raise ValidationError({"reason": _("Give the reason.")})
    policies.lock(declaration.audit)
    declaration.refresh_from_db()
    if declaration.paused == paused:
        return False
    declaration.paused = paused
    editing.save(declaration, actor=actor, reason=reason.strip())
    return True
