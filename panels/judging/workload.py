"""The work that answers mean for judges."""

import math

from panels.audits.models import Audit, Language

MINUTES_A_RATING = 2  # An assumption, which the planners state.


def ratings_for(answers: float, language: Language, audit: Audit) -> int:
    """Without third judges and Criticals, which no design can foresee."""
    judges: dict[str, float] = {
        Language.JudgingPlan.DOUBLE: 2,
        Language.JudgingPlan.SAMPLED: 1 + audit.double_rated_share,
        Language.JudgingPlan.SINGLE: 1,
    }
    return math.ceil(answers * judges[language.judging_plan])


def hours_for(ratings: int) -> float:
    return round(ratings * MINUTES_A_RATING / 60, 1)
