"""A finding's rate, wave by wave."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from geo1000.cards.plots import Axis, Dot, Dots

if TYPE_CHECKING:  # A card is also drawn where Django has loaded no models.
    from languages.findings.finding import Finding

MOST_WAVES = 6  # The table below the chart has them all.


def finding_plot(finding: "Finding") -> Dots | None:
    """Only where verdicts support an interval."""
    rated = [wave for wave in finding.waves[-MOST_WAVES:] if wave.rate]
    if not rated:
        return None
    dots = [Dot(_("Wave %(number)s") % {"number": one.wave}, one.rate) for one in reversed(rated)]
    axis = Axis(0, 100 if any(one.rate and one.rate["high"] > 0.5 for one in rated) else 50)
    return Dots(_("Answers that show it"), dots, axis, _("Percent"), css_class="wordy")
