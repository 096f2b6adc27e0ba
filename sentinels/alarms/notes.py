"""The evidence that reviewers write. It is kept apart, since an erasure must reach it."""

from django.core.exceptions import ValidationError
from django.db.models import Min, Model, Q, QuerySet
from django.utils.translation import gettext as _

from panels.core.errors import Refused
from panels.fieldwork.models import Observation
from sentinels.models import Alarm, Note, Step


def require_evidence(evidence: str) -> None:
    if not evidence.strip():
        raise Refused(_("Give the evidence: what you looked at, and what it showed."), rule="N09")
    try:
        Note._meta.get_field("text").run_validators(evidence)
    except ValidationError as error:
        raise ValidationError({"evidence": error.messages}) from None


def keep(evidence: str, **subject: Model) -> None:
    Note.objects.create(text=evidence.strip(), **subject)


def erase_notes(observations: QuerySet[Observation]) -> None:
    """Part of an erasure: every note that may quote these answers. The steps stay."""
    since = observations.aggregate(first=Min("recorded_at"))["first"]
    if since is None:
        return
    alarms = Alarm.objects.filter(sightings__observation__in=observations)
    drew_them = Step.objects.filter(amendment__slots__observations__in=observations)
    steps = Step.objects.filter(
        Q(escalation__in=alarms.values("escalation"))
        | Q(escalation__in=drew_them.values("escalation")),
        made_at__gte=since,
    )
    Note.objects.filter(
        Q(sighting__observation__in=observations) | Q(ended__in=alarms) | Q(step__in=steps)
    ).delete()
