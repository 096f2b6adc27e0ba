"""A judge who turns out to be unfit leaves no rating behind that still counts (N24)."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from panels.audits import policies
from panels.audits.models import Audit
from panels.core.models import Job, User
from panels.fieldwork.models import Observation
from panels.judging.known_answers.endings import set_gold_aside
from panels.judging.models import Declaration, Item, Rating, Recusal, Reopening
from panels.judging.models.rating import with_standing
from panels.judging.stored_verdicts import locked_batches, write_verdicts
from panels.judging.verdicts import Stage, Verdict, last_word, plans_of


def recuse(declaration: Declaration, *, actor: User | None) -> None:
    """Set aside what the declaration rules out, in a transaction that has locked its audit."""
    touched = set_aside(declaration, declaration.unfit_for)
    release_items(declaration, declaration.unfit_for)
    if touched:
        user = declaration.judge_id
        declaration.audit.log("ratings.set_aside", actor=actor, user=user, answers=touched)


def set_aside(declaration: Declaration, unfit: Collection[str]) -> int:
    """The judge's ratings in these languages. Other judges' independent ones stand."""
    audit = declaration.audit
    theirs = Rating.objects.in_force().by(declaration.judge).filter(audit=audit)
    answers = audit.observations.filter(language__in=unfit, pk__in=theirs.values("observation"))
    touched = 0
    for batch in locked_batches(answers):
        # The other half of a consensus was reached with them, so it goes too.
        void = Q(pk__in=theirs.filter(observation__in=batch)) | Q(stage=Stage.CONSENSUS)
        ratings = Rating.objects.in_force().filter(void, observation__in=batch)
        Recusal.objects.bulk_create(Recusal(rating=rating) for rating in ratings)
        _settle_again(audit, _resting_on_ratings(batch))
        touched += batch.count()
    rulings = audit.ratings.rulings().by(declaration.judge).filter(observation__language__in=unfit)
    touched += len(Recusal.objects.bulk_create(Recusal(rating=ruling) for ruling in rulings))
    set_gold_aside(audit, declaration.judge, unfit)
    return touched


def release_items(declaration: Declaration, languages: Collection[str]) -> None:
    audit, now = declaration.audit, timezone.now()
    open_items = Item.objects.filter(judge=declaration.judge, leased_until__gt=now)
    open_items.filter(observation__audit=audit, observation__language__in=languages).update(
        leased_until=now
    )


@transaction.atomic
def recuse_stored(job: Job, declaration: int) -> dict[str, Any]:
    """The job that an upgrade leaves for each declaration that it finds."""
    stored = Declaration.objects.get(pk=declaration)
    policies.lock(stored.audit)
    stored.refresh_from_db()
    recuse(stored, actor=None)
    return {}


def _resting_on_ratings(answers: QuerySet[Observation]) -> QuerySet[Observation]:
    """A verdict that arrived with its answer stands, until a new fact sends the answer back."""
    reopened = Reopening.objects.filter(observation=OuterRef("pk"))
    return answers.filter(Q(received__startswith=",") | Q(Exists(reopened)))


def _settle_again(audit: Audit, answers: QuerySet[Observation]) -> None:
    plans = plans_of(audit)
    erased = set(answers.filter(Observation.ERASED).values_list("pk", flat=True))
    verdicts: dict[int, Verdict | None] = {}
    last_words = {}
    for answer in with_standing(answers):
        marks = [rating.mark for rating in answer.ratings.all()]
        verdict = plans[answer.language].verdict(answer.code, marks)
        if not verdict and answer.pk in erased:  # nobody can read it again
            last_words[answer.pk] = last_word(marks)
        elif verdict or not answer.awaits_judges:
            verdicts[answer.pk] = verdict
    write_verdicts(verdicts)
    write_verdicts(last_words, early=True)
