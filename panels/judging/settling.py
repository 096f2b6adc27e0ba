"""The three ways judging ends or restarts without a judge."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit, ReferenceFact
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.disputes import Bench, has_a_way_on
from panels.judging.facts import answers_under
from panels.judging.known_answers.endings import end_known_under, erase_known
from panels.judging.models import (
    AppealText,
    Closure,
    HandBackNote,
    Item,
    LabelText,
    Rating,
    RatingText,
    Reopening,
)
from panels.judging.models.rating import with_standing
from panels.judging.queue import READABLE
from panels.judging.stored_verdicts import locked_batches, write_verdict, write_verdicts
from panels.judging.verdicts import Verdict, last_word
from panels.method.vocabulary import Outcome


def judged_under(fact: ReferenceFact) -> QuerySet[Observation]:
    """The answers that would go back to the judges if the fact were wrong."""
    return _begun(_judgeable(answers_under(fact)))


@transaction.atomic
def reopen_answers(fact: ReferenceFact, *, since: date | None = None, actor: User) -> int:
    """Send back the answers that `fact` applied to, inside the amendment that ends it."""
    require(actor, Permission.MANAGE, fact.audit)
    end_known_under(fact, since)
    reopened = 0
    for batch in locked_batches(_judgeable(answers_under(fact, since))):
        _withdraw_items(batch)  # an open one shows the old fact
        rows = _begun(batch).annotate(last=Max("ratings")).values("pk", "last", *Verdict._fields)
        reopenings = Reopening.objects.bulk_create(
            Reopening(
                observation_id=row.pop("pk"), last_rating=row.pop("last") or 0, fact=fact, **row
            )
            for row in map(dict, rows)
        )
        reopened += len(reopenings)
        write_verdict(batch.filter(awaits_judges=False), None)
    return reopened


@transaction.atomic
def erase_ratings(audit: Audit, observations: QuerySet[Observation], *, actor: User | None) -> None:
    """Part of an erasure, which checks the actor and logs. Unjudged answers get a last word."""
    ended: dict[str, Counter[int]] = defaultdict(Counter)
    for batch in locked_batches(observations):
        erase_known(batch)
        RatingText.objects.filter(rating__observation__in=batch).delete()
        AppealText.objects.filter(appeal__observation__in=batch).delete()
        HandBackNote.objects.filter(hand_back__observation__in=batch).delete()
        LabelText.objects.filter(label__observation__in=batch).delete()
        _withdraw_items(batch)
        unjudged = list(with_standing(batch.filter(awaits_judges=True)))
        for answer in unjudged:
            ended[answer.language][answer.wave] += 1
        _give_last_word(unjudged)
    Closure.objects.bulk_create(
        Closure(audit=audit, language=language, waves=waves, made_by=actor)
        for language, waves in sorted(ended.items())
    )


@transaction.atomic
def close_judging(audit: Audit, language: str, reason: str, *, actor: User) -> Closure:
    """Give a last word to the language's answers that nobody on the team can take further."""
    require(actor, Permission.MANAGE, audit)
    policies.require_frozen(audit)
    closure = Closure(audit=audit, language=language, reason=reason.strip(), made_by=actor)
    closure.full_clean(exclude=["waves"])
    closure.waves = Counter()
    bench = Bench([audit.pk])
    for batch in locked_batches(audit.observations.filter(language=language, awaits_judges=True)):
        readable = set(batch.filter(READABLE).values_list("pk", flat=True))
        waiting = with_standing(batch.filter(awaits_judges=True)).prefetch_related("hand_backs")
        stranded = [
            answer
            for answer in waiting
            if answer.pk not in readable or not has_a_way_on(answer, bench.of(answer))
        ]
        closure.waves.update(answer.wave for answer in stranded)
        _give_last_word(stranded)
    if not closure.answers:
        raise Refused(_("Every waiting answer in this language still has a judge."), rule="N24")
    closure.save()
    audit.log("judging.closed", actor=actor, language=language, answers=closure.answers)
    return closure


def _judgeable(answers: QuerySet[Observation]) -> QuerySet[Observation]:
    """One without text keeps its verdict, and one that was never for a judge stays unjudged."""
    for_judges = answers.filter(READABLE).exclude(awaits_judges=False, outcome="")
    return for_judges.exclude(outcome=Outcome.ACCESS_FAILURE)


def _begun(answers: QuerySet[Observation]) -> QuerySet[Observation]:
    rated = Exists(Rating.objects.in_force().filter(observation=OuterRef("pk")))
    return answers.filter(Q(awaits_judges=False) | Q(rated))


def _withdraw_items(answers: QuerySet[Observation]) -> None:
    Item.objects.filter(observation__in=answers, leased_until__isnull=False).delete()


def _give_last_word(answers: Iterable[Observation]) -> None:
    marks = {answer.pk: [rating.mark for rating in answer.ratings.all()] for answer in answers}
    write_verdicts({key: last_word(given) for key, given in marks.items()}, early=True)
