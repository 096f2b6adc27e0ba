from django.db import connection
from django.test.utils import CaptureQueriesContext


def queries_in(work, *arguments, **named):
    """How many queries this call makes."""
    with CaptureQueriesContext(connection) as captured:
        work(*arguments, **named)
    return len(captured)
