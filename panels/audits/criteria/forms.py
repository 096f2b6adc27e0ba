from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from panels.audits.criteria.rubric import KEY, LONGEST_GUIDE, LONGEST_NAME, MOST_CRITERIA
from panels.audits.models import Audit
from panels.core.codes import choices
from panels.core.forms import RevisionForm, lines, optional_choice
from panels.core.formsets import RowsForm
from panels.method.vocabulary import ErrorKind

SCALE = ("passing", "failing")


class CriterionRow(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=LONGEST_NAME,
        required=False,
        widget=forms.TextInput({"dir": "auto"}),
    )
    key = forms.CharField(
        label=_("Key"),
        required=False,
        help_text=_("Names its column in files. Left empty, it is made from the name."),
    )
    guide = forms.CharField(
        label=_("Guide for judges"), max_length=LONGEST_GUIDE, required=False, widget=lines(3)
    )
    passing = forms.CharField(
        label=_("Levels that pass"),
        help_text=_("One on each line, best first."),
        required=False,
        widget=lines(3),
    )
    failing = forms.CharField(
        label=_("Levels that fail"),
        help_text=_("One on each line, best first."),
        required=False,
        widget=lines(3),
    )
    fails_as = optional_choice(
        _("Failing it makes the answer an Issue of this kind"),
        choices(ErrorKind),
        _("It leaves the outcome alone"),
    )
    removed = forms.BooleanField(label=_("Remove this criterion"), required=False)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.empty_permitted = False  # a row that was not edited is still sent on


class CriteriaForm(RowsForm, RevisionForm):
    """A row for each criterion, and a spare one. A row left empty is no criterion."""

    row = CriterionRow

    def __init__(self, audit: Audit, *, spare: bool, **kwargs: Any) -> None:
        rows = [one | {part: "\n".join(one[part]) for part in SCALE} for one in audit.criteria]
        sent = [n + 1 for n in range(MOST_CRITERIA) if f"row-{n}-name" in kwargs.get("data", {})]
        count = min(max([len(rows) + spare, *sent]), MOST_CRITERIA)
        super().__init__([*rows, *({} for _row in range(count - len(rows)))], **kwargs)
        self.initial["revision"] = audit.revision

    def criteria(self) -> Iterator[dict[str, Any]]:
        for number, typed in enumerate(map(dict, self.rows.cleaned_data), 1):
            if not typed.pop("removed") and any(typed.values()):
                key = slugify(typed["name"]).replace("-", "_")[:40]
                typed["key"] = typed["key"] or (key if KEY.fullmatch(key) else f"number_{number}")
                yield typed | {part: _lines(typed[part]) for part in SCALE}


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
