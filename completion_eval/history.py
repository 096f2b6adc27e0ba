"""Who changed an evaluation or its files, when and why."""

from typing import Any

from completion_eval.models import Evaluation, ResultsFile
from completion_eval.wording import Figure


def history_of(evaluation: Evaluation) -> list[dict[str, Any]]:
    """Every change to the evaluation and its files, newest first."""
    events, before = [], None
    for version in evaluation.history.select_related("history_user").order_by("history_id"):
        after = {"name": version.name, **version.instance.rule}
        events.append(_event(version, "changed" if before else "created", before, after))
        before = after
    files = ResultsFile.history.filter(evaluation_id=evaluation.pk).select_related("history_user")
    for version in files:
        file = {"name": version.name, "digest": version.digest}
        if version.withdrawn:
            events.append(_event(version, "file_withdrawn", file, None))
        else:
            events.append(_event(version, "file_added", None, file))
    return sorted(events, key=lambda event: event["at"], reverse=True)


def _event(version: Any, kind: str, before: Figure | None, after: Figure | None) -> dict[str, Any]:
    return {
        "at": version.history_date,
        "by": version.history_user.name,
        "kind": kind,
        "before": before,
        "after": after,
        "reason": version.history_change_reason or "",
    }
