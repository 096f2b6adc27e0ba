"""Where a webhook may point."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from geo1000.webhooks.models import Attempt
from panels.core import addresses


def target_of(url: str) -> addresses.Target:
    if not settings.WEBHOOK_TARGETS:
        raise _refusal(_("The operator of this site has turned webhooks off."))
    try:
        return addresses.resolve(url, settings.WEBHOOK_TARGETS)
    except addresses.UnknownHost:
        raise _refusal(_("This host’s name is unknown."), Attempt.Fault.UNKNOWN_HOST) from None
    except addresses.Malformed:
        message = _("Give an address like https://example.org/hook, in ASCII, with no login.")
    except addresses.NotAllowed:
        message = _("Use a public https address, or ask the site’s operator to allow this one.")
    raise _refusal(message)


def _refusal(message: str, fault: str = Attempt.Fault.REFUSED) -> ValidationError:
    return ValidationError({"url": ValidationError(message, code=fault)})
