"""What a reader must know before trusting a report's figures."""

from collections.abc import Mapping

from panels.method.vocabulary import Code
from panels.tables.faults import N_


class Caution(Code):
    NOT_IN_RUN = (
        "not_in_run",
        N_("Judged queries that the run does not have, each scored 0: %(count)s."),
    )
    NOT_JUDGED = (
        "not_judged",
        N_("Queries in the run that have no judgments, and so no score: %(count)s."),
    )
    SHORT_LADDERS = (
        "short_ladders",
        N_(
            "Deletion ladders that stop before the query is lost, "
            "so the true MRL may be higher: %(count)s."
        ),
    )
    REPEATS = (
        "repeats",
        N_("Rows that repeat an earlier one, each counted as a case of its own: %(count)s."),
    )
    NUMBERED = (
        "numbered",
        N_(
            "Rows known only by their number: %(count)s. Nothing shows that the settings "
            "have their questions in the same order, so they are not compared in pairs."
        ),
    )
    NOT_SCORED = (
        "not_scored",
        N_(
            "Observations left out: %(count)s. Only valid, scored ones from the population and "
            "fairness panels in eligible countries are counted."
        ),
    )


def raised(counts: Mapping[Caution, int]) -> dict[str, int]:
    return {caution.value: count for caution, count in counts.items() if count}
