"""A judge's one queue across their audits."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from random import SystemRandom
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from panels.audits.models import Audit, Language
from panels.core.database.bulk import Among
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.fieldwork.models.observation import SCATTERED
from panels.judging.appeals import appeals_for, has_appeals, next_appeal
from panels.judging.blinding import barred_for, open_to
from panels.judging.judge_names import name_keys
from panels.judging.judges import Remit, remit_of
from panels.judging.known_answers.gold import Gold, Place
from panels.judging.known_answers.stand_ins import gold_done
from panels.judging.models import HandBack, Item, Rating
from panels.judging.turns import standing_ratings
from panels.judging.verdicts import Plan, Stage, plans_of
from panels.method.vocabulary import StudyKind

LEASE = timedelta(minutes=20)
JUST_NOW = timedelta(minutes=1)
# Items are drawn at random from this many of the oldest answers: enough to scatter one person's
# answers, and few enough that judges meet on the same ones and verdicts keep coming.
WINDOW = 200
MOST_COUNTED = 1000
# "Not equal" is told from the length alone, so a long answer stays unread. An import may leave the
# text out, but an empty reply from an API is all that the product said.
READABLE = Q(text__isnull=False) & (~Q(text__answer="") | Q(origin=Observation.Origin.API))


def waiting_count(judge: User, audit: Audit | None = None) -> int:
    """How many answers the judge could rate now. Counting stops at `MOST_COUNTED`."""
    return _count(judge, remit_of(judge, audit))


def _count(judge: User, remit: Remit) -> int:
    answers, gold = _waiting_answers(judge, remit.places), Gold(judge, remit)
    count = answers[:MOST_COUNTED].count()
    if count < MOST_COUNTED and not gold.is_spent:
        by_place = answers.values_list("audit", "language").annotate(Count("pk"))
        count += gold.among({(audit, tag): n for audit, tag, n in by_place})
    appeals = appeals_for(judge, remit.places) if remit.places else []
    return min(count + len(appeals), MOST_COUNTED)


def _waiting_answers(judge: User, qualified: set[Place]) -> QuerySet[Observation]:
    languages = _busy_languages(judge, qualified)
    if not languages:
        return Observation.objects.none()
    ids, audits, tags, _kinds = map(list, zip(*languages, strict=True))
    chosen = Language.objects.filter(Among(F("pk"), ids), audit=OuterRef("audit"))
    return _waiting(judge).filter(
        # The two lists lead into the index, and the subquery keeps only their right pairs.
        Exists(chosen.filter(tag=OuterRef("language"))),
        audit__in=set(audits),
        language__in=set(tags),
    )


class Progress(NamedTuple):
    rated: int
    waiting: int

    @property
    def has_more(self) -> bool:
        return self.waiting == MOST_COUNTED


def progress_of(judge: User, audit: Audit) -> Progress:
    rated = audit.ratings.filter(judge=judge, replaces=None).exclude(stage=Stage.CONSENSUS)
    remit = remit_of(judge, audit)
    gold = gold_done(judge, audit).filter(handed_back="").count() if remit.tested_in else 0
    return Progress(rated.count() + gold, _count(judge, remit))


def next_item(*, actor: User) -> Item | None:
    """The item that the judge has open, or a newly leased one."""
    remit = remit_of(actor)
    gold = Gold(actor, remit)
    if held := gold.held(LEASE):
        return held
    if has_appeals(actor) and (appealed := next_appeal(actor, remit.places, LEASE)):
        return appealed
    for observation_id, place in _candidates(actor, remit.places):
        if item := (place and gold.lease_if_due(place, LEASE)) or _lease(observation_id, actor):
            return item
    return None


def release(item: Item, *, actor: User) -> None:
    """Put an unrated item back for the other judges."""
    now = timezone.now()
    Item.objects.filter(pk=item.pk, judge=actor, leased_until__gt=now).update(leased_until=now)


def has_seat(observation: Observation, judge: User, plan: Plan, ratings: Sequence[Rating]) -> bool:
    """Whether the answer needs more ratings than other judges are writing. Lock it first."""
    if not observation.awaits_judges or any(rating.is_by(judge) for rating in ratings):
        return False
    wanted = plan.judges_wanted(observation.code, [rating.mark for rating in ratings])
    writing = _leases().filter(observation=observation).exclude(judge=judge).count()
    return writing < max(wanted - len(ratings), 1)


def _leases() -> QuerySet[Item]:
    return Item.objects.filter(leased_until__gt=timezone.now())


def _waiting(judge: User) -> QuerySet[Observation]:
    theirs = open_to(judge.pk, name_keys(judge)) & ~barred_for(judge.pk)
    handed_back = HandBack.objects.filter(observation=OuterRef("pk"), judge=judge)
    return Observation.objects.filter(theirs, ~Exists(handed_back), READABLE)


def _busy_languages(judge: User, qualified: set[Place]) -> list[Any]:
    """Those in which an answer waits. For each, the database walks an index to its first one."""
    waiting = _waiting(judge).filter(audit=OuterRef("audit"), language=OuterRef("tag"))
    languages = Language.objects.alias(first=Subquery(waiting.order_by("pk").values("pk")[:1]))
    busy = languages.filter(
        audit__in={audit for audit, _tag in qualified},
        tag__in={tag for _audit, tag in qualified},
        first__isnull=False,
    )
    rows = busy.order_by().values_list("pk", "audit", "tag", "audit__study_kind", named=True)
    return [row for row in rows if (row.audit, row.tag) in qualified]


def _candidates(judge: User, qualified: set[Place]) -> Iterator[tuple[int, Place | None]]:
    """Each with its place, unless the judge has it open."""
    waiting = _waiting(judge)
    unrated = Item.objects.filter(judge=judge, leased_until__isnull=False)
    for held in unrated.order_by("-leased_until").values_list("observation", flat=True)[:1]:
        if waiting.filter(pk=held).values_list("audit", "language").first() in qualified:
            yield held, None
    languages = _busy_languages(judge, qualified)
    SystemRandom().shuffle(languages)
    for language in languages:
        answers = waiting.filter(audit=language.audit, language=language.tag).order_by("pk")
        if language.audit__study_kind == StudyKind.QUESTIONS:
            # Ids follow a file, which may be sorted by product.
            answers = answers.filter(product__isnull=False).order_by("wave", SCATTERED)
        taken = Exists(_leases().filter(observation=OuterRef("pk")))
        window = list(answers.values_list("pk", taken)[:WINDOW])
        SystemRandom().shuffle(window)
        place = language.audit, language.tag
        yield from ((pk, place) for pk, _ in sorted(window, key=lambda row: row[1]))


@transaction.atomic
def _lease(observation_id: int, judge: User) -> Item | None:
    locked = Observation.objects.select_for_update(no_key=True, of=["self"])
    observation = locked.select_related("audit").get(pk=observation_id)
    # Read after the lock: a rating may have arrived while the candidates were listed.
    ratings = standing_ratings(observation.pk)
    plan = plans_of(observation.audit, observation.language)[observation.language]
    if not has_seat(observation, judge, plan, ratings):
        return None
    unrated = Item.objects.filter(observation=observation, judge=judge, leased_until__isnull=False)
    item = unrated.filter(appeal=None).first() or Item(judge=judge)
    item.observation = observation
    until = timezone.now() + LEASE
    if not item.leased_until or item.leased_until < until - JUST_NOW:  # or it is a double click
        item.leased_until = until
        item.save()
    return item
