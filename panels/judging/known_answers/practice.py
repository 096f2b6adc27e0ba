"""A judge qualifies for a language by passing a round of its practice items."""

from collections import defaultdict
from itertools import zip_longest
from random import SystemRandom
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from panels.audits.models import Audit, Membership
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.disguises import disguise_of
from panels.judging.judges import with_practice
from panels.judging.known_answers.gold import READ_THE_ITEMS
from panels.judging.known_answers.stand_ins import finish, trials_of, with_known
from panels.judging.models import Declaration, Rating
from panels.judging.models.known_answers import KnownAnswer, PracticeRound, Trial, Use
from panels.judging.ratings import Assessment, validate
from panels.method.ratios import reaches
from panels.method.vocabulary import Outcome

ROUND = 10
PASS_MARK = 0.8


class RoundResult(NamedTuple):
    language: str
    number: int
    passed: bool | None
    size: int
    done: int
    right: int
    seen_before: int


class Feedback(NamedTuple):
    given: str
    right: str
    explanation: str
    round: RoundResult


@transaction.atomic
def next_practice(audit: Audit, language: str, *, actor: User) -> Trial:
    """The next item of the round under way, or the first of a new one."""
    require(actor, Permission.JUDGE, audit)
    declared = _locked_declaration(audit, actor)
    if not any(language in declaration.to_practise for declaration in declared):
        raise Refused(_("You have no practice to do in this language."))
    rounds = audit.practice_rounds.filter(judge=actor, language=language)
    under_way = rounds.filter(passed=None).first()
    if under_way and _end_if_done(under_way):
        if under_way.passed:  # its last items went out of use
            return with_known(under_way.trials.all()).latest("done_at")
        under_way = None
    if not under_way:
        under_way = audit.practice_rounds.create(judge=actor, language=language)
        _fill(under_way)
    return with_known(under_way.trials.exclude(leased_until=None)).earliest("pk")


def get_practice(judge: User, trial_id: UUID) -> Trial:
    """Only while it is in use: its right outcome may be a verdict that was taken back."""
    practice = trials_of(judge).filter(round__isnull=False, known__in=KnownAnswer.objects.in_use())
    return get_object_or_404(with_known(practice), pk=trial_id)


@transaction.atomic
def answer_practice(trial_id: UUID, assessment: Assessment, *, actor: User) -> Trial:
    """The first outcome stands, since the right one is shown at once."""
    _locked_declaration(get_practice(actor, trial_id).known.audit, actor)
    trial = get_practice(actor, trial_id)
    if trial.leased_until:
        assessment = assessment.under(trial.known.audit.rubric)
        validate(assessment, trial.known.stand_in(), needs_reason=False)
        finish(trial, outcome=assessment.outcome)
        assert trial.round
        _end_if_done(trial.round)
    return trial


def feedback_on(trial: Trial) -> Feedback | None:
    if trial.leased_until:
        return None
    known = trial.known
    mask = disguise_of(known.audit).mask_for(known.stand_in())
    return Feedback(trial.outcome, known.outcome, mask(known.text.explanation), result_of(trial))


def result_of(trial: Trial) -> RoundResult:
    known = trial.known
    rounds = known.audit.practice_rounds.filter(judge=trial.judge_id, language=known.language)
    return round_results(rounds.filter(pk__lte=trial.round_id or 0))[trial.judge_id][-1]


def round_results(rounds: QuerySet[PracticeRound]) -> dict[int, list[RoundResult]]:
    """By judge, oldest first."""
    counted = (
        rounds.order_by("pk")
        .values_list("judge", "language", "passed")
        .annotate(
            size=Count("trials"),
            done=Count("trials", filter=Q(trials__done_at__isnull=False)),
            right=Count("trials", filter=Q(trials__outcome=F("trials__known__outcome"))),
            seen_before=Count("trials", filter=Q(trials__seen_before=True)),
            key=F("pk"),
        )
    )
    results: dict[int, list[RoundResult]] = defaultdict(list)
    for judge, language, *counts, _key in counted:
        number = 1 + sum(earlier.language == language for earlier in results[judge])
        results[judge].append(RoundResult(language, number, *counts))
    return results


def _locked_declaration(audit: Audit, judge: User) -> list[Declaration]:
    return with_practice(audit.declarations.select_for_update(no_key=True).filter(judge=judge))


def _fill(practice: PracticeRound) -> None:
    """Those that the judge has not seen come first. Among equals, passes and others take turns."""
    audit, judge, room = practice.audit, practice.judge, ROUND - practice.trials.count()
    stock = audit.known_answers.in_use().filter(use=Use.PRACTICE, language=practice.language)
    items = list(stock.exclude(pk__in=practice.trials.values("known")))
    SystemRandom().shuffle(items)
    seen = _seen_by(judge, audit, items)
    drawn: list[KnownAnswer] = []
    for were_seen in (False, True):
        group = [one for one in items if (one.pk in seen) == were_seen]
        passes = [one for one in group if one.outcome == Outcome.PASS]
        others = [one for one in group if one.outcome != Outcome.PASS]
        drawn += [one for pair in zip_longest(others, passes) for one in pair if one]
    shared = {"judge": judge, "round": practice, "leased_until": practice.made_at}
    Trial.objects.bulk_create(  # Their random ids give the order in which they are shown.
        Trial(known=one, seen_before=one.pk in seen, **shared) for one in drawn[:room]
    )


def _seen_by(judge: User, audit: Audit, items: list[KnownAnswer]) -> set[int]:
    if Membership.history.filter(user=judge, audit=audit, role__in=READ_THE_ITEMS).exists():
        return {one.pk for one in items}
    rated = Rating.objects.by(judge).filter(observation__in=[one.source_id for one in items])
    sources = set(rated.values_list("observation", flat=True))
    practised = Trial.objects.filter(judge=judge, round__audit=audit)
    return {
        *practised.values_list("known", flat=True),
        *(one.pk for one in items if one.source_id in sources),
    }


def _end_if_done(practice: PracticeRound) -> bool:
    """Items that went out of use before they were answered give way to others, if there are any."""
    unanswered = practice.trials.exclude(leased_until=None)
    unanswered.exclude(known__in=KnownAnswer.objects.in_use()).delete()
    if not unanswered.exists():
        _fill(practice)
    if unanswered.exists():
        return False
    marks = [trial.is_right for trial in practice.trials.select_related("known")]
    practice.passed = bool(marks) and reaches(sum(marks) / len(marks), PASS_MARK)
    practice.save(update_fields=["passed"])
    practice.audit.log(
        "practice.finished",
        actor=practice.judge,
        language=practice.language,
        passed=practice.passed,
    )
    return True
