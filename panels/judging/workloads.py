"""The counts for paying judges. They take every rating to add up, so no page shows them."""

from typing import NamedTuple

from django.db.models import Count
from django.http import StreamingHttpResponse

from panels.audits.models import Audit
from panels.core.downloads import table_download
from panels.judging.verdicts import Stage


class Workload(NamedTuple):
    judge: str
    email: str
    language: str
    ratings: int


def workloads(audit: Audit) -> list[Workload]:
    """A third rating counts like any other; corrections do not count."""
    rated = audit.ratings.exclude(stage=Stage.CONSENSUS).filter(imported=False, replaces=None)
    columns = ("judge__name", "judge__email", "observation__language")
    counts = rated.values_list(*columns).annotate(Count("pk")).order_by(*columns)
    return [Workload(*row) for row in counts]


def workload_download(audit: Audit, extension: str) -> StreamingHttpResponse:
    return table_download(f"{audit.slug}-judges", extension, Workload._fields, workloads(audit))
