"""What the rest of the audit learns of its judging."""

from collections import Counter
from dataclasses import dataclass

import polars as pl
from django.db.models import Count

from panels.audits.models import Audit, Snapshot
from panels.core.database.bulk import select_frame
from panels.core.models import User
from panels.judging.blinding import blinded_card
from panels.judging.judges import judges_by_language
from panels.judging.models import Rating
from panels.method.agreement import Agreement
from panels.method.study import RATINGS


@dataclass(frozen=True)
class LanguageProgress:
    language: str
    plan: str
    judges: list[str]
    waiting: int
    agreement: Agreement | None


def study_ratings(audit: Audit) -> pl.DataFrame:
    """Independent first ratings only, since agreement is measured on them.

    Each names its observation by primary `key`: the database would take longer to join the codes.
    """
    columns = {"key": "observation", "judge": "judge_label", "outcome": "outcome"}
    ratings = select_frame(Rating.objects.independent().filter(audit=audit), columns)
    return ratings.cast({"key": pl.Int64, "outcome": RATINGS["outcome"]})


def waiting_by_language(audit: Audit) -> Counter[str]:
    awaiting = audit.observations.filter(awaits_judges=True).values_list("language")
    return Counter(dict(awaiting.annotate(answers=Count("*"))))


def progress_by_language(
    audit: Audit, reader: User, snapshot: Snapshot | None
) -> list[LanguageProgress]:
    """Agreement is the snapshot's, as far as the reader may see it."""
    judges = judges_by_language(audit)
    card = blinded_card(reader, audit, snapshot and snapshot.card)
    figures = card["languages"]["rows"] if card else {}
    agreement = {tag: row["agreement"] for tag, row in figures.items()}
    waiting = waiting_by_language(audit)
    return [
        LanguageProgress(
            language=language.tag,
            plan=language.judging_plan,
            judges=[judge.name for judge in judges[language.tag]],
            waiting=waiting[language.tag],
            agreement=agreement.get(language.tag),
        )
        for language in audit.language_set.all()
    ]
