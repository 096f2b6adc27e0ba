"""Figures as text in the active language, never rounded into a claim that they do not make."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from babel import Locale
from babel.numbers import format_compact_decimal, format_decimal
from django.utils.translation import get_language, to_locale
from django.utils.translation import gettext as _

from panels.method.ratios import TOLERANCE, Ratio

# Adding up weights leaves dust. One person in ten billion is far more than this.
DUST = 1e-12


@cache
def _locale(language: str | None) -> Locale:
    return Locale.parse(to_locale(language or "en"))


def active_locale() -> Locale:
    return _locale(get_language())


@lru_cache(2**14)
def _formatted(value: float, pattern: str | None, language: str | None) -> str:
    """A large card shows the same few thousand numbers many times over."""
    return format_decimal(value, pattern, locale=_locale(language))


def decimal(value: float, places: int) -> str:
    return _formatted(value, f"0.{'0' * places}".rstrip("."), get_language())


def points(share: float, places: int = 1) -> str:
    """A share out of 100. Only all shows as 100, and only none as 0."""
    if not DUST < share < 1 - DUST:
        return count(round(share) * 100)
    rounded = round((share + DUST) * 100, places)  # a half goes up, as readers expect
    if 0 < rounded < 100:
        return decimal(rounded, places)
    if places == 0:
        return points(share)
    return f"<{decimal(0.1, 1)}" if share < 0.5 else f">{decimal(99.9, 1)}"


def whole_points(share: float) -> str:
    return points(share, places=0)


def apart(share: float, other: float) -> str:
    """In whole points, unless that would make it look the same as the other."""
    return points(share) if whole_points(share) == whole_points(other) else whole_points(share)


def signed(difference: float) -> str:
    """A difference of shares in points, with its sign."""
    sign = "" if abs(difference) <= DUST else "+" if difference > 0 else "−"
    return sign + points(abs(difference))


def percent(share: float) -> str:
    """A bound stays in front, also where the sign comes first: >%99,9."""
    shown = points(share)
    number = shown.lstrip("<>")
    return shown.removesuffix(number) + _("%(number)s%%") % {"number": number}


def limit(share: float) -> str:
    """A threshold out of 100, exactly as it was set."""
    return format_decimal(round(share * 100, 3), locale=active_locale())


def count(number: float) -> str:
    """Rounds down, so that an effective sample of 29.6 does not seem to reach 30."""
    return _formatted(math.floor(number + TOLERANCE), None, get_language())


def people(number: float) -> str:
    if number < 1_000_000:
        return count(number)
    return format_compact_decimal(
        number, format_type="long", locale=active_locale(), fraction_digits=1
    )


def interval(figure: Mapping[str, Any]) -> str:
    return _("%(low)s to %(high)s") % {end: points(figure[end]) for end in ("low", "high")}


def signed_interval(figure: Mapping[str, Any]) -> str:
    return _("%(low)s to %(high)s") % {end: signed(figure[end]) for end in ("low", "high")}


def difference(figure: Mapping[str, Any]) -> str:
    return f"{signed(figure['value'])} ({signed_interval(figure)})"


def change(figure: Mapping[str, Any]) -> str:
    said = {"change": signed(figure["value"]), "interval": signed_interval(figure)}
    return _("Change %(change)s (%(interval)s)") % said


def counts(ratio: Ratio) -> str:
    part, whole = ratio["numerator"], ratio["denominator"]
    if part % 1 or whole % 1:  # estimated from a sample of checks
        return _("about %(part)s of %(whole)s") % {
            "part": count(round(part)),
            "whole": count(round(whole)),
        }
    shorten = people if part == whole or people(part) != people(whole) else count
    return _("%(part)s of %(whole)s") % {"part": shorten(part), "whole": shorten(whole)}
