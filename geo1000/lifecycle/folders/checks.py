"""The last step of `geo1000 run` with a judge model: drawing the answers that people check."""

from django.db import transaction

from panels.audits import policies
from panels.collecting.runs.progress import Progress, Standing
from panels.core.models import User
from panels.judging.labelling.standing import labels_to_come
from panels.judging.labels.drawing import draw
from panels.judging.labels.summary import wave_labels


@transaction.atomic
def draw_if_due(progress: Progress, budget: int | None, lead: User) -> str:
    """Says how the checks stand. A draw is final, so it waits for every label that can come."""
    audit, wave = policies.lock(progress.run.audit), progress.run.wave
    wave.refresh_from_db()
    made = audit.draws.filter(wave=wave.number).first()
    if made is None:
        if wave.is_open or progress.standing != Standing.DONE or labels_to_come(audit, wave.number):
            return "No checks are drawn before the wave is closed and labelled."
        if budget is None:
            totals = wave_labels(audit, wave.number, lead)
            return (
                f"The model labelled {totals.faulty:,} of {totals.labelled:,} answers as wrong. "
                "That is not checked, and no score. Choose the checks in the browser."
            )
        made = draw(audit, wave.number, budget, actor=lead)
    return f"{made.checks:,} answers are drawn for people to check. Scores follow their verdicts."
