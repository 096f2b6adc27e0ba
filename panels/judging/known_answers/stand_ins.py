"""Gold items in the shape of real items and ratings, so that the same code serves both."""

from collections.abc import Iterable
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import Any, Self
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import Http404
from django.utils import timezone

from panels.audits.models import Audit, Role
from panels.core.models import User
from panels.judging.models import Item, Rating, RatingText
from panels.judging.models.known_answers import GoldRating, Trial, TrialText

OF_KNOWN = ("audit", "text", "source__text", "prompt", "entity")


def trials_of(judge: User) -> QuerySet[Trial]:
    """In the audits that they judge today."""
    return Trial.objects.filter(
        judge=judge,
        known__audit__memberships__user=F("judge"),
        known__audit__memberships__role=Role.JUDGE,
    )


def with_known(trials: QuerySet[Trial]) -> QuerySet[Trial]:
    return trials.select_related("judge", *(f"known__{name}" for name in OF_KNOWN))


def gold_item(judge: User, item_id: UUID) -> Item:
    gold = trials_of(judge).filter(round=None, handed_back="")
    if (trial := with_known(gold).filter(pk=item_id).first()) is None:
        raise Http404
    return as_item(trial)


def gold_done(judge: User | int, audit: Audit) -> QuerySet[Trial]:
    """Rated or handed back."""
    return Trial.objects.filter(judge=judge, round=None, leased_until=None, known__audit=audit)


def finish(trial: Trial, **how: str) -> None:
    """With its first `outcome`, or the reason for which it was `handed_back`."""
    done = {"leased_until": None, "done_at": timezone.now(), **how}
    Trial.objects.filter(pk=trial.pk).update(**done)
    vars(trial).update(done)


def as_item(trial: Trial) -> Item:
    answer = trial.known.stand_in()
    item = Item(trial.pk, observation=answer, judge=trial.judge, leased_until=trial.leased_until)
    item.trial = trial
    return item


def gold_ratings(judge: User) -> QuerySet[GoldRating]:
    own = GoldRating.objects.filter(trial__in=trials_of(judge))
    return own.select_related("text", *(f"trial__known__{name}" for name in OF_KNOWN))


def latest_gold_ratings(judge: User) -> QuerySet[GoldRating]:
    """Without those that were corrected."""
    later = GoldRating.objects.filter(trial=OuterRef("trial"), pk__gt=OuterRef("pk"))
    return gold_ratings(judge).filter(~Exists(later))


def as_rating(stored: GoldRating) -> Rating:
    answer = stored.trial.known.stand_in()
    rating = Rating(
        audit=answer.audit,
        observation=answer,
        judge_id=stored.trial.judge_id,
        item_id=stored.trial_id,
        made_at=stored.made_at,
        **stored.codes,
    )
    if text := getattr(stored, "text", None):
        rating.digest = "kept"
        rating.text = RatingText(claim=text.claim, note=text.note, reason=text.reason)
    vars(rating)["counts"] = not stored.trial.set_aside
    return rating


def keep(trial: Trial, codes: dict[str, Any], texts: dict[str, str]) -> Rating:
    if trial.leased_until:
        finish(trial, outcome=codes["outcome"])
    stored = GoldRating.objects.create(trial=trial, codes=codes)
    if any(texts.values()):
        TrialText.objects.create(trial=trial, rating=stored, **texts)
    trial.known.audit.log("gold.rated", actor=trial.judge)
    return as_rating(stored)


def with_gold(real: QuerySet[Rating], gold: QuerySet[GoldRating]) -> Any:
    return Interleaved(real, gold) if gold.exists() else real


class Interleaved:
    """Real and gold ratings by time, with as much of a queryset as either kind of pager uses."""

    ordered = True

    def __init__(
        self, real: QuerySet[Rating], gold: QuerySet[GoldRating], order: str = "-made_at"
    ) -> None:
        self.real, self.gold, self.order = real.order_by(order), gold.order_by(order), order

    def order_by(self, order: str) -> Self:
        return type(self)(self.real, self.gold, order)

    def filter(self, **times: Any) -> Self:
        return type(self)(self.real.filter(**times), self.gold.filter(**times), self.order)

    def count(self) -> int:
        return self.real.count() + self.gold.count()

    def __getitem__(self, page: slice) -> list[Rating]:
        gold = list(self.gold[: page.stop])
        # However the two interleave, this many real ones lie before the page.
        skipped = max((page.start or 0) - len(gold), 0)
        real = list(self.real[skipped : page.stop])
        both: Iterable[Any] = merge(
            real, gold, key=attrgetter("made_at"), reverse=self.order.startswith("-")
        )
        rows = islice(both, (page.start or 0) - skipped, page.stop - skipped)
        return [as_rating(row) if isinstance(row, GoldRating) else row for row in rows]
