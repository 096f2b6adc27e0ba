from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import BasePagination, CursorPagination
from rest_framework.response import Response


class Cursor(CursorPagination):
    """Pages that cost the same however deep they lie, and skip nothing while rows arrive."""

    ordering = "pk"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except ValueError:
            # A cursor that decodes, but to no position of this list.
            raise NotFound from None


class NewestFirst(Cursor):
    ordering = "-pk"


class OnePage(BasePagination):
    """For a short list that is worked out whole. It has the shape of every other list."""

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any]:
        return list(queryset)

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": None, "previous": None, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return Cursor().get_paginated_response_schema(schema)
