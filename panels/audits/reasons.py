"""The reason that a person gives for an action, which the history keeps for good."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

LONGEST_REASON = 500


def check_reason(reason: str, *, if_missing: str | None) -> None:
    """`if_missing` is the message that asks for one, or None where none is needed."""
    if if_missing and not reason.strip():
        raise ValidationError({"reason": if_missing})
    if len(reason) > LONGEST_REASON:
        message = _("Use at most %(most)s characters.") % {"most": LONGEST_REASON}
        raise ValidationError({"reason": message})
