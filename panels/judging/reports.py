"""What the rest of the audit learns of its judging."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from django.db.models import Count, F
from django.http import StreamingHttpResponse

from panels.audits.models import Audit, Snapshot
from panels.core.database.bulk import select_frame
from panels.core.downloads import table_download
from panels.core.models import User
from panels.judging.blinding import blinded_card, languages_on
from panels.judging.judge_names import name_keys
from panels.judging.judges import judges_by_language
from panels.judging.models import EarlyVerdict, Rating, Trial
from panels.judging.verdicts import Stage
from panels.method.figures.agreement import Agreement
from panels.method.study import RATINGS


@dataclass(frozen=True)
class LanguageProgress:
    language: str
    plan: str
    judges: list[str]
    waiting: int
    agreement: Agreement | None
    criteria: dict[str, Agreement | None]

    @property
    def by_criterion(self) -> list[Agreement | None]:
        """For a template, to which a key such as `values` would hide the method."""
        return list(self.criteria.values())


def study_ratings(audit: Audit) -> pl.DataFrame:
    """Independent first ratings only, since agreement is measured on them.

    Each names its observation by primary `key`: the database would take longer to join the codes.
    """
    columns = {"key": "observation", "judge": "judge_label", "outcome": "outcome"}
    if audit.criteria:
        columns["levels"] = "levels"
    independent = Rating.objects.independent().filter(audit=audit)
    ratings = select_frame(independent, columns | {"name": "judge_key", "order": "pk"})
    team = {
        name: f"judge-{declaration.judge_id}"
        for declaration in audit.declarations.select_related("judge").order_by("-pk")
        for name in name_keys(declaration.judge)
    }
    return (
        ratings.with_columns(judge=pl.coalesce(pl.col("name").replace(team), "judge"))
        .cast({"key": pl.Int64, "order": pl.Int64, "outcome": RATINGS["outcome"]})
        .sort("order")
        # Nobody agrees with themselves, under whatever names their ratings were stored.
        .unique(["key", "judge"], keep="first", maintain_order=True)
        .select(*columns)
    )


def settled_without_a_third(audit: Audit, last_wave: int) -> dict[str, int]:
    """How many of the present verdicts rest on a consensus, and how many were given early."""
    early = EarlyVerdict.objects.filter(observation__audit=audit, observation__wave__lte=last_wave)
    agreed = Rating.objects.agreed().filter(
        audit=audit,
        observation__wave__lte=last_wave,
        observation__early_verdict=None,
        outcome=F("observation__outcome"),
    )
    return {
        "settled_by_consensus": agreed.values("observation").order_by().distinct().count(),
        "closed_without_agreement": early.count(),
    }


def waiting_by_language(audit: Audit) -> Counter[str]:
    awaiting = audit.observations.filter(awaits_judges=True).values_list("language")
    return Counter(dict(awaiting.annotate(answers=Count("*"))))


def progress_by_language(
    audit: Audit, reader: User, snapshot: Snapshot | None
) -> list[LanguageProgress]:
    """Agreement is the snapshot's, as far as the reader may see it."""
    judges = judges_by_language(audit)
    card = blinded_card(reader, audit, snapshot and snapshot.card)
    figures, criteria = languages_on(card), (card or {}).get("criteria") or {}
    agreement = {tag: row["agreement"] for tag, row in figures.items()}
    waiting = waiting_by_language(audit)
    return [
        LanguageProgress(
            language=language.tag,
            plan=language.judging_plan,
            judges=[judge.name for judge in judges[language.tag]],
            waiting=waiting[language.tag],
            agreement=agreement.get(language.tag),
            criteria={
                one.key: criteria.get(one.key, {}).get("agreement", {}).get(language.tag)
                for one in audit.rubric
            },
        )
        for language in audit.language_set.filter(judged=True)
    ]


class Workload(NamedTuple):
    judge: str
    email: str
    language: str
    ratings: int


def workloads(audit: Audit) -> list[Workload]:
    """A third rating or a gold item counts like any other; corrections and practice do not."""
    rated = audit.ratings.exclude(stage=Stage.CONSENSUS).filter(imported=False, replaces=None)
    gold = Trial.objects.filter(known__audit=audit, round=None).exclude(outcome="")
    counts = Counter[tuple[str, str, str]]()
    for done, language in ((rated, "observation__language"), (gold, "known__language")):
        rows = done.values_list("judge__name", "judge__email", language).annotate(Count("pk"))
        counts.update({(name, email, tag): count for name, email, tag, count in rows})
    return [Workload(*place, counts[place]) for place in sorted(counts)]


def workload_download(audit: Audit, extension: str) -> StreamingHttpResponse:
    return table_download(f"{audit.slug}-judges", extension, Workload._fields, workloads(audit))
