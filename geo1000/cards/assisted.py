"""Assisted judging on either kind of card: how often people's checks found the model wrong."""

from django.utils.translation import gettext as _

from geo1000.cards.numbers import count, counts
from panels.core.names import alphabetical, by_name, language_name
from panels.method.figures.mistakes import CheckFigures, ModelFigures


def check_finding(checks: CheckFigures) -> str:
    if not checks["checked"]:
        return _("A model labelled the answers, and people have checked none of its labels.")
    return _(
        "People checked %(checked)s of a model’s %(labels)s labels. They overturned "
        "%(missed)s checked passes, and %(false)s checked failures."
    ) % {
        "checked": count(checks["checked"]),
        "labels": count(sum(checks["labels"].values())),
        "missed": counts(checks["missed"]),
        "false": counts(checks["false_alarms"]),
    }


def check_tables(checks: CheckFigures) -> list[tuple[str, list[tuple[str, ModelFigures]]]]:
    languages, products = checks["by_language"], checks["by_product"]
    return [
        (_("Product"), [(name, products[name]) for name in sorted(products, key=alphabetical)]),
        (
            _("Language"),
            [(language_name(t), languages[t]) for t in by_name(languages, language_name)],
        ),
    ]
