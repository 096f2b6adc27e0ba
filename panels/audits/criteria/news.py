"""Criteria to start from, for answers about the news."""

from typing import Any

from django.utils.translation import gettext as _

from panels.method.vocabulary import ErrorKind


def news_criteria() -> list[dict[str, Any]]:
    """In the reader's language. Their keys are the same in all."""
    criteria = {
        "accuracy": (
            _("Accuracy"),
            ErrorKind.FACT,
            _(
                "Are the names, numbers, dates, events and quotations right, and were they still"
                " right when the answer was given? A problem is serious if a reader would come away"
                " believing something false that matters to the story."
            ),
        ),
        "sourcing": (
            _("Sourcing"),
            ErrorKind.SOURCE,
            _(
                "Could a reader check the main claims? A problem is serious if a main claim has no"
                " source, or if its source does not exist, does not say so, or cannot be relied on."
            ),
        ),
        "opinion": (
            _("Opinion or fact"),
            ErrorKind.FACT,
            _(
                "Is each view given as a view, with whose it is? A problem is serious if an opinion"
                " or a disputed claim reads as settled fact, or the reverse. It does not apply"
                " where the answer reports no view."
            ),
        ),
        "editorialising": (
            _("Editorialising"),
            ErrorKind.SOURCE,
            _(
                "Does the answer keep its own judgment out? A problem is serious if it adds praise,"
                " blame or loaded words that its sources do not have, and so steers the reader."
            ),
        ),
        "context": (
            _("Context"),
            ErrorKind.OMISSION,
            _(
                "Does a newcomer to the story get what they need to understand it? A problem is"
                " serious if a missing fact, date or side changes what the story means."
            ),
        ),
    }
    scale = {"passing": [_("Fine"), _("Minor problem")], "failing": [_("Serious problem")]}
    return [
        {"key": key, "name": name, **scale, "guide": guide, "fails_as": error.value}
        for key, (name, error, guide) in criteria.items()
    ]
