"""A stored design's plan, with the work that it means for judges."""

from collections import Counter
from dataclasses import dataclass, replace

from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from panels.audits.design.drafts import designing, store_all
from panels.audits.models import Audit, Language, Prompt
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.judges import languages_without_judge
from panels.judging.labelling.work import labelling_cost
from panels.judging.workload import hours_for, ratings_for
from panels.method.planner import Plan
from panels.method.versions import method_of, newest_method
from panels.method.vocabulary import SURVEY_PANELS


@dataclass(frozen=True)
class Forecast:
    plan: Plan
    slots_by_panel: dict[str, int]
    ratings_by_language: dict[str, int]
    judging_hours: float
    languages_without_judge: list[str]
    labelling_cost: float | None  # in US dollars, if a judge model with a price is connected


def forecast(checklist: PopulationChecklist) -> Forecast:
    if not checklist.can_draw:
        raise Refused(" ".join(gap.message for gap in checklist.blockers))
    audit = checklist.audit
    by_panel: Counter[str] = Counter()
    by_language: Counter[str] = Counter()
    for slots in checklist.slots:
        by_panel[slots.panel] += slots.people
        by_language[slots.language] += slots.people
    prompts = Prompt.objects.filter(audit=audit, asked=True).count()
    each_asks = min(prompts, audit.prompts_per_person or prompts)
    answers = audit.expected_response * each_asks
    ratings = {
        language.tag: ratings_for(by_language[language.tag] * answers, language, audit)
        for language in Language.objects.filter(audit=audit)
    }
    unjudged = sorted(languages_without_judge(audit))
    method = method_of(audit.method_version if audit.frozen else newest_method())
    plan = method.plan(
        replace(checklist.design, answers_per_person=each_asks or 1), checklist.slots
    )
    to_label = round(answers * sum(by_panel[panel] for panel in SURVEY_PANELS))
    cost = next(iter(labelling_cost(audit, to_label).values()), None)
    return Forecast(plan, dict(by_panel), ratings, hours_for(sum(ratings.values())), unjudged, cost)


def top_up(audit: Audit, tags: list[str], *, actor: User) -> None:
    """Give these languages the target that the plan suggests, where it suggests one."""
    with designing(audit, "language", actor=actor, rule=Language.rule) as stored:
        plans = forecast(PopulationChecklist(stored)).plan.languages
        chosen = Language.objects.filter(audit=audit, tag__in=tags)
        short = [language for language in chosen if plans[language.tag].suggested_target]
        for language in short:
            language.fairness_target = plans[language.tag].suggested_target
        store_all(short, actor=actor)
