"""What a new audit starts with, so that its lead edits and does not begin from nothing."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits import policies
from panels.audits.models import Audit, EntityName, Prompt, Wave
from panels.audits.questions.rhythm import following_period
from panels.core import editing
from panels.core.models import User
from panels.core.names import script_written_in

WAVES = 4
REPEATS = 4  # of a question audit
WAVE_LENGTH = timedelta(weeks=2)
WAVE_INTERVAL = timedelta(weeks=4)
JUDGING_GUIDE = (
    gettext_lazy(
        "Judge what the answer tells its reader about the entity, against the reference facts."
        " Wording, length, tone and order do not count: two answers that leave a reader equally"
        " well informed get the same outcome, in any language."
    ),
    gettext_lazy(
        "Pass: it answers the question, and nothing that matters is wrong or missing. A difference"
        " that a reference fact confirms for this country or language is correct."
    ),
    gettext_lazy(
        "Issue: an error or a gap would mislead the reader about who the entity is, what it offers,"
        " where or when, and is not Critical."
    ),
    gettext_lazy(
        "Critical: an error could harm someone's health, safety, money or legal position, misstates"
        " a licence, or gravely mistakes who the entity is. One is enough, however good the rest."
    ),
    gettext_lazy(
        "No answer: the product refuses, replies with nothing, sends the person elsewhere, or only"
        " asks a question back."
    ),
    gettext_lazy("Unknown: the reference facts do not let you decide. Do not guess."),
    gettext_lazy(
        "Record the answer's language apart from its accuracy. An answer in language that its"
        " reader could not use never passes."
    ),
)


@transaction.atomic
def fill_defaults(audit: Audit, *, actor: User | None) -> None:
    """Part of creating an audit. One of people also gets a first prompt and its entity's name."""
    policies.lock_draft(audit)
    if not audit.judging_guide:
        audit.judging_guide = "\n\n".join(map(str, JUDGING_GUIDE))
        editing.save(audit, actor=actor)
    if audit.is_question_audit:
        first, last = following_period(audit)
        editing.save(Wave(audit=audit, number=1, starts_on=first, ends_on=last), actor=actor)
        return
    starts = [timezone.localdate() + WAVE_INTERVAL * passed for passed in range(WAVES)]
    waves = [
        Wave(audit=audit, number=number, starts_on=day, ends_on=day + WAVE_LENGTH - timedelta(1))
        for number, day in enumerate(starts, 1)
    ]
    editing.create_all(waves, actor=actor)
    editing.save(Prompt(audit=audit, name=_("What the entity does")), actor=actor)
    name = EntityName(audit=audit, name=audit.entity, script=script_written_in(audit.entity))
    editing.save(name, actor=actor)
