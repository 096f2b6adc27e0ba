"""Comparisons read stored figures, so their cost does not grow with an audit's size."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from geo1000.cards.figures.compute import Card
from geo1000.cards.models import LoadedStudy
from geo1000.workflow.comparisons import designs
from geo1000.workflow.comparisons.scores import Row, WaveScores, card_scores, side_by_side
from geo1000.workflow.figures.current import current_figures
from panels.audits.models import Audit, Snapshot
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import alphabetical
from panels.judging.blinding import audits_with_results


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
    others = sorted(audits_with_results(user).exclude(pk=audit.pk).order_by("pk"), key=alphabetical)
    return [other for other in others if other.frozen or other.kind == Audit.Kind.LOADED]


def scores_by_wave(audit: Audit) -> dict[str, WaveScores]:
    """Empty until two waves have observations."""
    model = LoadedStudy if audit.kind == Audit.Kind.LOADED else Snapshot
    return model.objects.filter(audit=audit).values_list("waves", flat=True).first() or {}


def compare_waves(audit: Audit, first: int, second: int) -> Comparison:
    waves = scores_by_wave(audit)
    if first == second or not {str(first), str(second)} <= waves.keys():
        raise ValidationError(_("Choose two different waves that have observations."))
    snapshot = Snapshot.objects.filter(audit=audit).only("ledger_length").first()
    return Comparison(
        _("Wave %(number)s") % {"number": first},
        _("Wave %(number)s") % {"number": second},
        side_by_side(waves[str(first)], waves[str(second)]),
        list(designs.between_waves(audit, first, second)),
        waves[str(first)]["shared"].get(str(second), 0),
        audit.synthetic,
        bool(snapshot and snapshot.stale),
    )


def compare_audits(first: Audit, second: Audit) -> Comparison:
    (one, one_stale), (other, other_stale) = _card(first), _card(second)
    same_product = first.product == second.product
    return Comparison(
        first.name if same_product else first.product,
        second.name if same_product else second.product,
        side_by_side(card_scores(one), card_scores(other)),
        list(designs.between_audits(first, second, (one, other))),
        None,
        first.synthetic or second.synthetic,
        one_stale or other_stale,
    )


def _card(audit: Audit) -> tuple[Card, bool]:
    """And whether it is stale."""
    figures = current_figures(audit)
    if figures.card is None:
        raise Refused(_("“%(name)s” has no figures yet.") % {"name": audit.name})
    return figures.card, figures.stale
