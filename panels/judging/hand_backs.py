"""A judge leaves an answer to the others, and says why.

The answer goes on waiting for its verdict, so nothing drops out of a figure. The allowance keeps a
judge from choosing which kind of answer they rate.
"""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.audits.permissions import Permission, permissions_of
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.record_rules import enforce, text_rules
from panels.judging.blinding import sees_verdicts, visible_observations
from panels.judging.known_answers.stand_ins import finish, gold_done
from panels.judging.models import HandBack, HandBackNote, Item, Trial
from panels.judging.record_rules import LONGEST_TEXT
from panels.judging.turns import take_turn

ALLOWED_AT_FIRST = 5
RATINGS_FOR_ANOTHER = 10


@transaction.atomic
def hand_back(item_id: UUID, reason: str, note: str = "", *, actor: User) -> None:
    """Sending it again is safe."""
    if is_handed_back(item_id, actor):
        return
    item = take_turn(actor, item_id).item
    require_returnable(item)
    enforce(text_rules("note", LONGEST_TEXT), {"note": note})
    if reason not in HandBack.Reason.values:
        raise ValidationError({"reason": _("Give the reason.")})
    if reason == HandBack.Reason.OTHER and not note.strip():
        raise ValidationError({"note": _("Give the reason.")})
    if item.trial:
        finish(item.trial, handed_back=reason)
        if note.strip():
            item.trial.texts.create(note=note.strip())
        item.observation.audit.log("gold.handed_back", actor=actor, reason=reason)
    # Nothing is left to delete if it was rated, withdrawn or handed back while this waited.
    elif Item.objects.filter(pk=item_id, leased_until__isnull=False).delete()[0]:
        made = HandBack.objects.create(
            id=item_id, observation=item.observation, judge=actor, reason=reason
        )
        if note.strip():
            HandBackNote.objects.create(hand_back=made, text=note.strip())
        item.observation.audit.log("answer.handed_back", actor=actor, reason=reason)


def is_handed_back(item_id: UUID, judge: User) -> bool:
    gold = Trial.objects.filter(pk=item_id, judge=judge).exclude(handed_back="")
    return HandBack.objects.filter(pk=item_id, judge=judge).exists() or gold.exists()


def require_returnable(item: Item) -> None:
    if item.leased_until is None:
        raise Refused(_("You have already rated this answer. Correct it under Your ratings."))
    audit = item.observation.audit
    rated = audit.ratings.filter(judge=item.judge_id, replaces=None).values("item").distinct()
    given_back = HandBack.objects.filter(judge=item.judge_id, observation__audit=audit)
    gold = list(gold_done(item.judge_id, audit).values_list("handed_back", flat=True))
    allowed = ALLOWED_AT_FIRST + (rated.count() + gold.count("")) // RATINGS_FOR_ANOTHER
    if given_back.count() + len(gold) - gold.count("") >= allowed:
        message = _(
            "You can hand back %(first)s answers of an audit, and one more for every %(each)s that"
            " you rate. Rate this one, as Unknown if you must, or talk to the audit’s lead."
        )
        raise Refused(message % {"first": ALLOWED_AT_FIRST, "each": RATINGS_FOR_ANOTHER})


def visible_hand_backs(user: User, audit: Audit) -> QuerySet[HandBack]:
    """A note may retell the answer or hint at a verdict, so the rules for both hold."""
    if Permission.READ_HISTORY not in permissions_of(user, audit) or not sees_verdicts(user, audit):
        return HandBack.objects.none()
    visible = visible_observations(user, audit).filter(pk=OuterRef("observation"))
    found = HandBack.objects.filter(Exists(visible), observation__audit=audit)
    return found.select_related("observation", "judge", "note").order_by("-made_at")
