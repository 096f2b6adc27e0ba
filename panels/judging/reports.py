"""What the rest of the audit learns of its judging."""

import polars as pl

from panels.audits.models import Audit
from panels.judging.models import Rating
from panels.method.study import RATINGS


def study_ratings(audit: Audit) -> pl.DataFrame:
    """For `Study.ratings`: independent first ratings only, since agreement is measured on them."""
    ratings = Rating.objects.independent().filter(audit=audit).order_by("pk")
    rows = ratings.values_list("observation__code", "judge_label", "outcome")
    return pl.DataFrame(list(rows), schema=RATINGS, orient="row")
