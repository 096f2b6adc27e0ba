"""What the pages and endpoints of the review of languages share."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from languages.models import LONGEST_EVIDENCE
from panels.audits.design.drafts import joint_revision
from panels.audits.permissions import Permission
from panels.audits.study_source import Figures
from panels.audits.web import AuditPage, AuditViewSet
from panels.core.api.serializers import RevisionSerializer
from panels.core.forms import RequiredText, RevisionForm, lines
from panels.core.models import Editable
from panels.core.web import ActionView
from panels.judging.blinding import ShowsResults


class ShowsFigures(ShowsResults):
    @cached_property
    def figures(self) -> Figures:
        return self.audit.study_source.figures()

    @property
    def card(self) -> Any:
        """None until the first figures are computed."""
        return self.figures.card


class ReviewPage(ShowsFigures, AuditPage, ActionView[Any]):
    """All who may read results see it. A reviewer also gets its form."""

    done = _("Saved.")

    @property
    def statements(self) -> Sequence[Editable]:
        """The records that the form can overwrite."""
        raise NotImplementedError

    def get_initial(self) -> dict[str, Any]:
        return {"revision": joint_revision(self.statements)}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(Permission.REVIEW)
        return super().post(request, *args, **kwargs)


class ReviewViewSet(ShowsFigures, AuditViewSet[Any]):
    write_permission = Permission.REVIEW
    pagination_class: Any = None
    filter_backends = ()


class StatementForm(RevisionForm):
    evidence = RequiredText(
        label=_("Evidence"),
        max_length=LONGEST_EVIDENCE,
        widget=lines(3),
        help_text=_(
            "What you checked, and what you found. Viewers read this, and an erasure finds only "
            "exact quotes. So name no participant, and neither quote nor retell an answer."
        ),
    )


class StatementSerializer(RevisionSerializer):
    evidence = serializers.CharField(max_length=LONGEST_EVIDENCE, allow_blank=True, default="")


def boxes(label: Any, options: Iterable[tuple[Any, Any]] = (), **more: Any) -> Any:
    widget = forms.CheckboxSelectMultiple
    return forms.TypedMultipleChoiceField(label=label, choices=list(options), widget=widget, **more)
