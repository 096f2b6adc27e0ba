"""A page of the list. Its keys are found first, so that only its own rows are joined to text."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.request import Request

from geo1000.workflow.observations.sight import Sight
from panels.core.api import paging
from panels.fieldwork.models import Observation


class NewestFirst(paging.NewestFirst):
    def rows(
        self, sight: Sight, found: QuerySet[Observation], request: Request
    ) -> list[dict[str, Any]]:
        page: Any = self.paginate_queryset(found.values("pk"), request)
        return sight.describe([row["pk"] for row in page])
