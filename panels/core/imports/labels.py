"""What the preview of an import calls each column."""

from django.utils.translation import pgettext_lazy

NAMES = {
    "answer": pgettext_lazy("column", "answer"),
    "claim": pgettext_lazy("column", "claim"),
    "code": pgettext_lazy("column", "code"),
    "completed_by": pgettext_lazy("column", "completed_by"),
    "confidence": pgettext_lazy("column", "confidence"),
    "contact": pgettext_lazy("column", "contact"),
    "country": pgettext_lazy("column", "country"),
    "critical": pgettext_lazy("column", "critical"),
    "drift": pgettext_lazy("column", "drift"),
    "error": pgettext_lazy("column", "error"),
    "fact": pgettext_lazy("column", "fact"),
    "frequency": pgettext_lazy("column", "frequency"),
    "id": pgettext_lazy("column", "id"),
    "invalid": pgettext_lazy("column", "invalid"),
    "judge": pgettext_lazy("column", "judge"),
    "language": pgettext_lazy("column", "language"),
    "links": pgettext_lazy("column", "links"),
    "model_label": pgettext_lazy("column", "model_label"),
    "note": pgettext_lazy("column", "note"),
    "observation": pgettext_lazy("column", "observation"),
    "observed_at": pgettext_lazy("column", "observed_at"),
    "other_errors": pgettext_lazy("column", "other_errors"),
    "outcome": pgettext_lazy("column", "outcome"),
    "panel": pgettext_lazy("column", "panel"),
    "participant": pgettext_lazy("column", "participant"),
    "plan": pgettext_lazy("column", "plan"),
    "population": pgettext_lazy("column", "population"),
    "prompt": pgettext_lazy("column", "prompt"),
    "question": pgettext_lazy("column", "question"),
    "reason": pgettext_lazy("column", "reason"),
    "setting": pgettext_lazy("column", "setting"),
    "share": pgettext_lazy("column", "share"),
    "should_refuse": pgettext_lazy("column", "should_refuse"),
    "stage": pgettext_lazy("column", "stage"),
    "status": pgettext_lazy("column", "status"),
    "tags": pgettext_lazy("column", "tags"),
    "wave": pgettext_lazy("column", "wave"),
    "wording": pgettext_lazy("column", "wording"),
    "year": pgettext_lazy("column", "year"),
}


def column_label(name: str) -> str:
    """The name stays beside its translation, since files and their faults use it."""
    said = str(NAMES.get(name, name))
    return name if said == name else f"{said} ({name})"
