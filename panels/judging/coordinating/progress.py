"""All that a coordinator learns: how far their own people have come. It names no product."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from panels.audits.models import Audit, Organisation, Product, Role
from panels.audits.permissions import Permission, audits_for
from panels.audits.team.invitations import pending
from panels.audits.team.members import members_of
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.finding import plan_of
from panels.judging.judges import with_practice
from panels.judging.models import Declaration
from panels.judging.reports import workloads


@dataclass(frozen=True)
class Colleague:
    name: str
    email: str
    roles: list[Role]
    declaration: Declaration | None
    asked: int
    rated: int


@dataclass(frozen=True)
class RepeatProgress:
    language: str
    repeat: int
    stored: int
    planned: int


@dataclass(frozen=True)
class OrganisationProgress:
    audit: str
    organisation: str
    people: list[Colleague]
    invited: list[str]
    repeats: list[RepeatProgress]


def coordinated_by(user: User) -> list[OrganisationProgress]:
    organisations = Organisation.objects.filter(
        audit__in=audits_for(user, Permission.COORDINATE), affiliations__user=user
    )
    return [_progress_of(one) for one in organisations.select_related("audit").order_by("-pk")]


def _progress_of(organisation: Organisation) -> OrganisationProgress:
    audit = organisation.audit
    members = [one for one in members_of(audit) if one.affiliation.organisation == organisation]
    users = [member.user for member in members]
    own = audit.observations.filter(recorded_by__in=users, origin=Observation.Origin.AUDITOR)
    asked = dict(own.values_list("recorded_by").annotate(Count("pk")))
    rated = Counter[str]()
    for workload in workloads(audit):
        rated[workload.email] += workload.ratings
    declared = {
        one.judge_id: one for one in with_practice(audit.declarations.filter(judge__in=users))
    }
    people = [
        Colleague(
            user.name,
            user.email,
            member.roles,
            declared.get(user.pk, Declaration()) if Role.JUDGE in member.roles else None,
            asked.get(user.pk, 0),
            rated[user.email],
        )
        for member, user in zip(members, users, strict=True)
    ]
    invited = {*pending().filter(organisation=organisation).values_list("email", flat=True)}
    invited -= {user.email for user in users}
    repeats = _repeats(audit, organisation.repeats)
    return OrganisationProgress(
        audit.code_name, organisation.name, people, sorted(invited), repeats
    )


def _repeats(audit: Audit, owned: dict[str, int]) -> list[RepeatProgress]:
    """In the latest wave that has opened."""
    wave = audit.wave_set.filter(opened_at__isnull=False).last()
    if not (wave and owned):
        return []
    plan = plan_of(wave)
    products = [one for one in plan.products.values() if one.arrival == Product.Arrival.AUDITORS]
    questions = Counter(asking.language.tag for asking in plan.askings)
    answers = Observation.objects.filter(product__in=products, wave=wave.number)
    counts = answers.values_list("language", "repeat").annotate(Count("pk"))
    stored = {(tag, repeat): count for tag, repeat, count in counts}
    return [
        RepeatProgress(tag, repeat, stored.get((tag, repeat), 0), planned)
        for tag, repeat in sorted(owned.items())
        if (planned := questions[tag] * len(products))
    ]
