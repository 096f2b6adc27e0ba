"""Judges and verdicts for any test, made through the product's own actions."""

from django.utils import timezone

from panels.audits.models import Membership, Role
from panels.core.models import User
from panels.judging.judges import declaration_of, declare
from panels.judging.models import Item
from panels.judging.queue import LEASE
from panels.judging.ratings import Assessment, rate
from tests.factories import make_user


def make_judge(audit, name="judge", languages=None, **declared):
    """A judge of all the audit's languages unless told; an existing account gains the role."""
    user = User.objects.filter(email=f"{name}@example.org").first() or make_user(name)
    Membership.objects.get_or_create(audit=audit, user=user, role=Role.JUDGE)
    declaration = declaration_of(user, audit)
    tags = declaration.languages_in_scope if languages is None else languages
    vars(declaration).update(languages=dict.fromkeys(tags, "native"), **declared)
    declare(declaration, actor=user)
    return user


def assessment(outcome="PASS", **fields):
    error = "FACT" if outcome in ("ISSUE", "CRITICAL") else ""
    return Assessment(outcome, **{"drift": "MATCHED_LANGUAGE", "error": error} | fields)


def rate_as(user, observation, outcome="PASS", **fields):
    """One rating of this very observation, which the queue would hand out at random."""
    unrated = Item.objects.exclude(leased_until=None)
    lease = {"leased_until": timezone.now() + LEASE}
    item, _ = unrated.update_or_create(lease, observation=observation, judge=user)
    rating = rate(item.pk, assessment(outcome, **fields), actor=user)
    observation.refresh_from_db()
    return rating


def judge(observation, outcome="PASS", **fields):
    """Give the observation this verdict, by as many agreeing judges as its plan wants."""
    for name in ("first-judge", "second-judge"):
        if observation.awaits_judges:
            known = observation.audit.declarations.filter(judge__email=f"{name}@example.org")
            user = known.get().judge if known else make_judge(observation.audit, name)
            rate_as(user, observation, outcome, **fields)
    return observation
