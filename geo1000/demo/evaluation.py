"""Three settings of one assistant: only C is both right enough and willing enough to answer."""

from completion_eval.actions import create_evaluation
from completion_eval.imports import import_for
from completion_eval.models import Evaluation
from geo1000.demo.importing import import_rows
from panels.audits.models import Audit
from panels.core.models import User

OUTCOMES = ("correct", "wrong", "unanswered")
SETTINGS = {"A": (15, 3, 2), "B": (10, 0, 10), "C": (14, 1, 5)}


def evaluate_settings(audit: Audit, lead: User) -> Evaluation:
    name = "Three settings on 20 synthetic questions"
    evaluation = Evaluation(name=name, audit=audit, min_coverage=0.7, max_wrong=1)
    create_evaluation(evaluation, actor=lead)
    rows = []
    for setting, counts in SETTINGS.items():
        outcomes = [o for o, times in zip(OUTCOMES, counts, strict=True) for _ in range(times)]
        rows += [
            {"setting": setting, "question": f"Q{number}", "outcome": outcome}
            for number, outcome in enumerate(outcomes, 1)
        ]
    import_rows(import_for(evaluation), "settings", rows, actor=lead, pk=evaluation.pk)
    return evaluation
