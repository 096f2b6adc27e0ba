"""What each budget of checks costs in hours, and what it buys."""

from dataclasses import dataclass

from panels.audits.models import Audit
from panels.judging.labels.drawing import checks_of, labelled_study, weights_of
from panels.judging.labels.storing import labellable
from panels.judging.workload import hours_for, ratings_for
from panels.method.check_planner import Bought, plan_checks

# The checks for each overall score: one product's about one entity, or the population's.
FOR_EACH_SCORE = (40, 60, 100, 200, 300, 500, 1000)


@dataclass(frozen=True)
class Budget:
    """`checks` also counts the `certain` ones, which are made whatever the budget."""

    budget: int
    checks: int
    certain: int
    hours: float
    overall: Bought
    languages: Bought


def budgets(audit: Audit, wave: int) -> list[Budget]:
    """Up to the one at which people check everything."""
    study, weights = labelled_study(audit, wave), weights_of(audit)
    answers = labellable(audit).filter(wave=wave)
    scores, most = answers.values("product", "entity").distinct().count(), answers.count()
    judged = list(audit.language_set.filter(judged=True))
    # Outside the draw, yet judged, since an invalid answer may be found valid again.
    invalid = checks_of(audit).filter(wave=wave, outcome="").exclude(invalid="").count()
    table = []
    for budget in sorted({min(each * scores, most) for each in FOR_EACH_SCORE} - {0}):
        plan = plan_checks(study, wave, budget, weights)
        checks, certain = plan.checks + invalid, plan.certain + invalid
        hours = hours_for(sum(ratings_for(checks / len(judged), one, audit) for one in judged))
        table.append(Budget(budget, round(checks), certain, hours, plan.overall, plan.languages))
    return table
