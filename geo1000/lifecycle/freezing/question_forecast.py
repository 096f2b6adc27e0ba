"""A question audit's plan for one wave: its answers, their cost and judging, and the intervals."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass

from panels.audits.design.askings import askings
from panels.audits.models import Audit
from panels.collecting.connections.costs import wave_costs
from panels.judging.judges import languages_without_judge
from panels.judging.labelling.work import labelling_cost
from panels.judging.workload import hours_for, ratings_for
from panels.method.questions.planner import Asked, Outlook, QuestionPlan, plan_questions

SUPPOSED_CHECKS = 100  # for each product and entity; the planner's page says so


@dataclass(frozen=True)
class EntityOutlook(Outlook):
    """Of one product's score."""

    across_questions_width: float | None


@dataclass(frozen=True)
class LanguageWork:
    """The widths are those of the entity with the fewest answers in it."""

    answers: int
    ratings: int
    interval_width: float | None = None
    likely_width: float | None = None


@dataclass(frozen=True)
class QuestionForecast:
    wave: int
    waves: int
    answers: int
    ratings: int
    judging_hours: float
    # US dollars, for each product that is asked through its API and for the judge model.
    # None where no price is known.
    api_costs: dict[str, float | None]
    entities: dict[str, EntityOutlook]
    languages: dict[str, LanguageWork]
    labels_only: list[str]
    languages_without_judge: list[str]


def question_forecast(audit: Audit) -> QuestionForecast:
    """For the next wave to open, or else the last."""
    waves = max(audit.wave_set.count(), 1)
    wave = min(audit.wave_set.exclude(opened_at=None).count() + 1, waves)
    products = audit.products.filter(from_wave__lte=wave).count()
    answers: Counter[str] = Counter()
    judged: dict[str, Counter[str]] = defaultdict(Counter)  # questions, by entity and language
    asked = askings(audit, wave)
    for asking in asked:
        answers[asking.language.tag] += products * asking.repeats
        if asking.entity and asking.language.judged:
            judged[asking.entity.name][asking.language.tag] += 1
    to_label = products * sum(one.repeats for one in asked if one.entity)
    costs = {cost.product.name: cost.dollars for cost in wave_costs(audit, wave)}
    in_force = list(audit.language_set.filter(from_wave__lte=wave))
    repeats = {one.tag: one.repeats or audit.repeats for one in in_force}
    by_entity = {
        name: _asked(judged[name], repeats, assisted=audit.assisted)
        for name in audit.entities.filter(from_wave__lte=wave).values_list("name", flat=True)
    }
    plans = {name: plan_questions(one, audit.header.thresholds) for name, one in by_entity.items()}
    languages = {}
    for language in in_force:
        outlooks = [
            p.languages[language.tag] for p in plans.values() if language.tag in p.languages
        ]
        here = [one[language.tag] for one in by_entity.values() if language.tag in one]
        read = sum(one.checks or one.questions * one.repeats for one in here)
        ratings = ratings_for(products * read, language, audit)
        languages[language.tag] = _work(answers[language.tag], ratings, outlooks)
    ratings = sum(one.ratings for one in languages.values())
    return QuestionForecast(
        wave,
        waves,
        answers.total(),
        ratings,
        hours_for(ratings),
        costs | labelling_cost(audit, to_label),
        {name: _outlook(plan) for name, plan in plans.items()},
        languages,
        [one.tag for one in in_force if not one.judged],
        languages_without_judge(audit),
    )


def _asked(questions: Counter[str], repeats: dict[str, int], *, assisted: bool) -> dict[str, Asked]:
    def checks(answers: int) -> float | None:
        return min(SUPPOSED_CHECKS / len(questions), answers) if assisted else None

    return {tag: Asked(n, repeats[tag], checks(n * repeats[tag])) for tag, n in questions.items()}


def _outlook(plan: QuestionPlan) -> EntityOutlook:
    return EntityOutlook(**asdict(plan.product), across_questions_width=plan.across_questions_width)


def _work(answers: int, ratings: int, outlooks: list[Outlook]) -> LanguageWork:
    if weakest := min(outlooks, key=lambda one: one.answers, default=None):
        return LanguageWork(answers, ratings, weakest.interval_width, weakest.likely_width)
    return LanguageWork(answers, ratings)
