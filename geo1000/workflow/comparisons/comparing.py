"""Comparisons read stored figures, so their cost does not grow with a live audit's size."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from geo1000.cards.figures.compute import Card
from geo1000.workflow.comparisons import designs
from geo1000.workflow.comparisons.scores import Row, card_scores, side_by_side
from geo1000.workflow.figures.current import current_figures
from panels.audits.models import Audit, Snapshot
from panels.audits.permissions import Permission, audits_for
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.blinding import sees_verdicts


@dataclass(frozen=True)
class Comparison:
    """`shared_people` took part in both sides. Between two audits that cannot be known."""

    first: str
    second: str
    rows: list[Row]
    warnings: list[str]
    shared_people: int | None
    synthetic: bool
    stale: bool


def comparable_audits(user: User, audit: Audit) -> list[Audit]:
    """The other audits with figures that this person may see today."""
    others = audits_for(user, Permission.READ_RESULTS).exclude(pk=audit.pk).order_by("name", "pk")
    return [
        other
        for other in others
        if (other.frozen or other.kind == Audit.Kind.LOADED) and sees_verdicts(user, other)
    ]


def compare_waves(audit: Audit, first: int, second: int) -> Comparison:
    card = _card(audit)
    if first == second or not {first, second} <= set(card["waves"]):
        raise ValidationError(_("Choose two different waves that have observations."))
    if audit.kind == Audit.Kind.LOADED:
        waves = audit.loaded_study.waves
    else:
        waves = Snapshot.objects.values_list("waves", flat=True).get(audit=audit)
    return Comparison(
        _("Wave %(number)s") % {"number": first},
        _("Wave %(number)s") % {"number": second},
        side_by_side(waves[str(first)], waves[str(second)]),
        list(designs.between_waves(audit, card, first, second)),
        waves[str(first)]["shared"].get(str(second), 0),
        audit.synthetic,
        current_figures(audit).stale,
    )


def compare_audits(first: Audit, second: Audit) -> Comparison:
    cards = _card(first), _card(second)
    same_product = first.product == second.product
    return Comparison(
        first.name if same_product else first.product,
        second.name if same_product else second.product,
        side_by_side(*map(card_scores, cards)),
        list(designs.between_audits(first, second, cards)),
        None,
        first.synthetic or second.synthetic,
        current_figures(first).stale or current_figures(second).stale,
    )


def _card(audit: Audit) -> Card:
    if card := current_figures(audit).card:
        return card
    raise Refused(_("“%(name)s” has no figures yet.") % {"name": audit.name})
