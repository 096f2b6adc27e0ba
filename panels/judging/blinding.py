"""Who may see what of answers, ratings and verdicts. Blinding beats role.

Every page, endpoint, export and count outside the judges' queue starts from these functions.
"""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, audits_for, is_capturing, permissions_of
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.models import Declaration, Rating


def open_to(user_id: int, names: Collection[str] = ()) -> Q:
    """Answers that await a judge, and that this person neither captured nor has rated.

    With `names`, imported ratings under those keys count as theirs. Only the queue gives them:
    anyone can change their name, and that must uncover nothing.
    """
    captured = Q(recorded_by=user_id) & ~Q(origin=Observation.Origin.IMPORT)
    theirs = Q(judge=user_id) | Q(judge_key__in=names)
    rated = Rating.objects.in_force().filter(theirs, observation=OuterRef("pk"))
    return Q(~Exists(rated), ~captured, awaits_judges=True)


def blind_languages(user: User, audit: Audit) -> list[str]:
    """All that the user ever offered to judge here, whatever they have dropped since."""
    declared = Declaration.objects.filter(audit=audit, judge=user)
    return declared.values_list("blind_to", flat=True).first() or []


def unsettled_languages(user: User, audit: Audit) -> list[str]:
    """Those of the user's blind languages in which an answer still awaits its verdict."""
    waiting = audit.observations.filter(awaits_judges=True, language=OuterRef("tag"))
    languages = audit.language_set.filter(Exists(waiting), tag__in=blind_languages(user, audit))
    return list(languages.values_list("tag", flat=True))


def blinded_card(user: User, audit: Audit, card: Any) -> Any:
    """Without the agreement of those languages: among few answers, it tells who rated what."""
    hidden = unsettled_languages(user, audit) if card else []
    if not hidden:
        return card

    def blinded(figures: Any) -> Any:
        rows = figures["languages"]["rows"]
        rows = rows | {tag: rows[tag] | {"agreement": None} for tag in hidden}
        return figures | {"languages": figures["languages"] | {"rows": rows}}

    return blinded(card) | {"latest_wave": card["latest_wave"] and blinded(card["latest_wave"])}


def visible_observations(user: User, audit: Audit) -> QuerySet[Observation]:
    """The audit's observations, less those that the user may yet have to rate."""
    observations = Observation.objects.filter(audit=audit)
    if Permission.READ_FIELDWORK not in permissions_of(user, audit):
        return observations.none()
    if languages := blind_languages(user, audit):
        return observations.exclude(Q(language__in=languages) & open_to(user.pk))
    return observations


def sees_verdicts(user: User, audit: Audit) -> bool:
    """Whoever captures answers sees none while a wave is open, whatever else they are."""
    granted = permissions_of(user, audit)
    if Permission.CAPTURE in granted:
        return not is_capturing(user, audit)
    return Permission.READ_RESULTS in granted


def audits_with_results(user: User) -> QuerySet[Audit]:
    """Those whose results the user may read today."""
    capturing = Wave.objects.filter(
        audit__in=audits_for(user, Permission.CAPTURE), opened_at__isnull=False, closed_at=None
    )
    return audits_for(user, Permission.READ_RESULTS).exclude(pk__in=capturing.values("audit"))


def visible_ratings(user: User, audit: Audit) -> QuerySet[Rating]:
    """Leads and reviewers read the ratings of answers that have their verdict; nobody else does.

    A judge's own ratings reach them through their queue, which names no observation.
    """
    ratings = Rating.objects.filter(audit=audit, observation__awaits_judges=False)
    if Permission.READ_HISTORY in permissions_of(user, audit) and sees_verdicts(user, audit):
        return ratings
    return ratings.none()
