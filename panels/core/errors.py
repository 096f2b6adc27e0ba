"""Why an action says no. Bad values raise Django's `ValidationError`, bad files `BadInput`."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.tables.faults import BadInput


class Refused(Exception):
    """The audit's state, or a rule of the standard such as "N08", does not allow this."""

    def __init__(self, message: str, *, rule: str | None = None) -> None:
        self.rule = f"CH07-{rule}" if rule else None
        super().__init__(f"{message} ({self.rule})" if rule else message)


class Conflict(Refused):
    """Someone else saved the record after it was read."""

    def __init__(self, revision: int) -> None:
        self.revision = revision
        super().__init__(
            _("Someone else changed this record after you opened it, so nothing was saved.")
        )


def messages_of(error: Exception) -> list[str]:
    if isinstance(error, BadInput):
        return [fault.describe(_, intcomma) for fault in error.faults]
    if isinstance(error, ValidationError):
        return error.messages
    return [str(error)]
