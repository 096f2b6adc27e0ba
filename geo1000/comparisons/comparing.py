"""Comparisons read stored figures, so their cost does not grow with an audit's size."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from geo1000.comparisons import designs
from geo1000.comparisons.designs import Subject
from panels.audits.models import Audit
from panels.audits.study_source import Figures
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import alphabetical
from panels.judging.blinding import audits_with_results
from panels.method.card import Card
from panels.method.figures.comparisons import Row, card_scores, side_by_side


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
    return [other for other in others if not other.is_draft]


def compare_waves(audit: Audit, first: int, second: int) -> Comparison:
    waves = audit.study_source.wave_scores()
    if first == second or not {str(first), str(second)} <= waves.keys():
        raise ValidationError(_("Choose two different waves that have observations."))
    return Comparison(
        _("Wave %(number)s") % {"number": first},
        _("Wave %(number)s") % {"number": second},
        side_by_side(waves[str(first)], waves[str(second)]),
        list(designs.between_waves(audit, first, second)),
        waves[str(first)]["shared"].get(str(second), 0),
        audit.synthetic,
        audit.study_source.is_stale(),
    )


def compare_audits(first: Subject, second: Subject) -> Comparison:
    if first == second:
        raise ValidationError(_("Choose two different things to compare."))
    (one, one_stale), (other, other_stale) = _card(first), _card(second)
    names = _names(first, second)
    return Comparison(
        names[0],
        names[1],
        side_by_side(card_scores(one), card_scores(other)),
        list(designs.between_audits((first, second), names, (one, other))),
        None,
        one["header"]["synthetic"] or other["header"]["synthetic"],
        one_stale or other_stale,
    )


def _names(*subjects: Subject) -> list[str]:
    """By the first thing that tells them apart, and by the version of a published one."""
    one, other = (subject.audit for subject in subjects)
    differing = (f for f in ("product", "name", "slug") if getattr(one, f) != getattr(other, f))
    field = next(differing, None)
    if field is None:
        return [subject.edition for subject in subjects]
    return [getattr(s.audit, field) + (f", {s.edition}" if s.published else "") for s in subjects]


def _card(subject: Subject) -> tuple[Card, bool]:
    """And whether it is stale."""
    audit, published = subject
    figures = Figures(published.card) if published else audit.study_source.figures()
    if card := figures.population_card:
        return card, figures.stale
    message = _("“%(name)s” has no figures yet.")
    if audit.is_question_audit:
        message = _(
            "“%(name)s” is a question audit. It samples no people, so its scores cannot be set"
            " against a population's."
        )
    raise Refused(message % {"name": audit.name})
