"""What has happened to an observation, oldest first, as far as one person may know it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from panels.core.codes import meaning
from panels.fieldwork.models import Observation, ValidityCheck
from panels.judging.blinding import Visibility, visible_labels
from panels.judging.models import Rating
from panels.method.vocabulary import ErrorKind, Invalidity

Result = ValidityCheck.Result


@dataclass(frozen=True)
class Event:
    """`details` pairs a label with its text."""

    at: datetime
    kind: str
    title: str
    by: str = ""
    details: dict[str, str] = field(default_factory=dict)


def history(visibility: Visibility, observation: Observation) -> list[Event]:
    recorder = observation.recorded_by
    origin = observation.get_origin_display()
    asker = _filled({_("Who asked"): observation.get_asker_display()})
    events = [
        Event(
            observation.recorded_at, "recorded", origin, recorder.name if recorder else "", asker
        ),
        *_validity(observation),
        *_labelling(visibility, observation),
        *_judging(visibility, observation),
    ]
    if erased_at := observation.erased_at:
        alone = hasattr(observation, "erasure")
        title = _("The answer was erased") if alone else _("The participant was erased")
        events.append(Event(erased_at, "erased", title))
    return sorted(events, key=lambda event: event.at)


def _validity(observation: Observation) -> Iterator[Event]:
    checks = observation.validity_checks.select_related("made_by", "note").order_by("pk")
    # A capture is valid until it is marked, unless it was a spare from the start.
    changes = [check.reason for check in checks if check.result == Result.APPLIED]
    was_spare = not changes[0] if changes else observation.invalid == Invalidity.DUPLICATE
    if observation.slot_id and was_spare:
        title = _("Set aside, since an earlier answer to this prompt counted for the slot")
        yield Event(observation.recorded_at, "validity", title)
    for check in checks:
        details = {_("Reason"): check.get_reason_display(), _("Note"): getattr(check, "note", "")}
        if check.independent is False and check.result == Result.APPLIED:
            details[_("Approval")] = _("Not independent: the audit had no other reviewer.")
        title = _validity_title(check)
        who = check.made_by.name if check.made_by else ""
        yield Event(check.made_at, "validity", title, who, _filled(details))


def _validity_title(check: ValidityCheck) -> str:
    if check.result == Result.DECLINED:
        return _("Request rejected")
    if check.result == Result.REQUESTED:
        return _("Removal requested") if check.reason else _("Return to the figures requested")
    if check.result == Result.CONFIRMED:
        return _("Checked, and still invalid") if check.reason else _("Checked, and found valid")
    return _("Marked invalid") if check.reason else _("Marked valid again")


def _labelling(visibility: Visibility, observation: Observation) -> Iterator[Event]:
    if not visibility.audit.assisted:
        return
    labels = visible_labels(visibility.user, visibility.audit).filter(pk=observation.pk)
    for label in labels.exclude(outcome="").select_related("fact", "text"):
        text = getattr(label, "text", None)
        details = {
            _("Label"): label.get_outcome_display(),
            _("Main error"): label.get_error_display(),
            _("Quoted claim"): text and text.quote,
            _("In English"): text and text.gloss,
            _("Contradicted fact"): label.fact and label.fact.statement,
        }
        title = _("A model’s label, which is no verdict")
        model = label.served_model or visibility.audit.label_model
        yield Event(label.made_at, "label", title, model, _filled(details))


def _judging(visibility: Visibility, observation: Observation) -> Iterator[Event]:
    same = Rating.objects.filter(pk=OuterRef("pk"))
    counts = Exists(same.standing()) | Exists(same.rulings())
    ratings = visibility.ratings.filter(observation=observation).annotate(counts=counts)
    for rating in ratings.select_related("judge", "fact", "text", "recusal").order_by("pk"):
        details = _rating_details(rating)
        for name, level in visibility.audit.rubric.in_words(rating.levels).items():
            details[_("Criterion: %(name)s") % {"name": name}] = level
        if hasattr(rating, "recusal"):
            details[_("Standing")] = _("Set aside after a judge’s declaration.")
        elif not rating.counts:
            details[_("Standing")] = _("No longer counts.")
        title = _("Correction") if rating.replaces_id else rating.get_stage_display()
        if rating.imported:
            title = _("%(rating)s, imported") % {"rating": title}
        judge = rating.judge.name if rating.judge else rating.judge_label
        yield Event(rating.made_at, "rating", title, judge, details)
    # An earlier verdict would sway whoever has a part in the new one.
    if visibility.sees_verdicts and not observation.awaits_judges:
        for reopening in observation.reopenings.select_related("fact"):
            details = {
                _("Superseded fact"): reopening.fact.statement,
                _("Verdict until then"): reopening.get_outcome_display(),
            }
            title = _("Sent back to judging")
            yield Event(reopening.made_at, "reopened", title, details=_filled(details))


def _rating_details(rating: Rating) -> dict[str, str]:
    text = getattr(rating, "text", None)
    others = (str(meaning(ErrorKind(kind))) for kind in rating.other_errors)
    return _filled(
        {
            _("Outcome"): rating.get_outcome_display(),
            _("Main error"): rating.get_error_display(),
            _("Other errors"): ", ".join(others),
            _("Language of the answer"): rating.get_drift_display(),
            _("Quoted claim"): text and text.claim,
            _("Contradicted fact"): rating.fact and rating.fact.statement,
            _("Note"): text and text.note,
            _("Reason"): text and text.reason,
        }
    )


def _filled(details: Mapping[str, object]) -> dict[str, str]:
    return {label: str(value) for label, value in details.items() if value}
