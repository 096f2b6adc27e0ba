"""What the rest of the audit learns of its judging."""

import polars as pl

from panels.audits.models import Audit
from panels.core.bulk import select_frame
from panels.judging.models import Rating
from panels.method.study import RATINGS


def study_ratings(audit: Audit) -> pl.DataFrame:
    """For `Study.ratings`: independent first ratings only, since agreement is measured on them."""
    ratings = Rating.objects.independent().filter(audit=audit)
    columns = {"observation": "observation__code", "judge": "judge_label", "outcome": "outcome"}
    return select_frame(ratings, columns).cast(RATINGS)
