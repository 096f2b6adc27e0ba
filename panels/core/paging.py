from rest_framework.pagination import CursorPagination


class Cursor(CursorPagination):
    """Pages that cost the same however deep they lie, and skip nothing while rows arrive."""

    ordering = "pk"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000
