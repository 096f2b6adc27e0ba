from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.collecting.runs.answers import receipt_of
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.fieldwork.models import Observation, ValidityCheck
from panels.fieldwork.tags import set_tags
from panels.fieldwork.validity import check_validity, decide_request, revision_of, unchecked
from panels.observations.forms import DecisionForm, TagsForm, ValidityForm
from panels.observations.history import history
from panels.observations.listing import describe
from panels.observations.web import Blinded, in_words

REMOVALS_SHOWN = 50


class AboutObservation(Blinded, AuditPage):
    @cached_property
    def observation(self) -> Observation:
        found = self.visibility.observations.select_related(
            "participant", "recorded_by", "slot", "erasure"
        )
        return get_object_or_404(found, pk=self.kwargs["key"])

    @property
    def back(self) -> str:
        return reverse("observations:detail", args=[self.audit.slug, self.observation.pk])


class ObservationPage(AboutObservation, ActionView[ValidityForm]):
    template_name = "observations/detail.html"
    form_class = ValidityForm

    @property
    def levels(self) -> dict[str, str]:
        return self.audit.rubric.in_words(self.observation.levels)

    def get_initial(self) -> dict[str, Any]:
        revision = revision_of(self.observation)
        # Read after the revision, so that a check in between is a conflict.
        self.observation.refresh_from_db(fields=["invalid"])
        return {"reason": self.observation.invalid or "valid", "revision": revision}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        observation = self.observation
        return super().get_context_data(
            row=in_words(describe(self.visibility, [observation.pk])[0]),
            slot=observation.slot,
            participant=observation.participant,
            evidence=observation.evidence.order_by("pk"),
            receipt=receipt_of(observation),
            events=history(self.visibility, observation),
            is_unchecked=observation.awaits_check,
            awaits_reviewer=self.visibility.removals.filter(observation=observation).exists(),
            **kwargs,
        )

    def perform(self, form: ValidityForm) -> str:
        check = check_validity(self.observation, **form.cleaned_data, actor=self.actor)
        if check.result == ValidityCheck.Result.REQUESTED:
            done = gettext("%(id)s has a verdict or a label, so the change waits for a reviewer.")
        elif form.cleaned_data["reason"]:
            done = gettext("%(id)s is invalid.")
        else:
            done = gettext("%(id)s is valid.")
        messages.success(self.request, done % {"id": self.observation.code})
        if "next" not in self.request.POST:
            return self.back
        return reverse("observations:unchecked", args=[self.audit.slug])


class NextUnchecked(Blinded, AuditPage):
    def get(self, request: HttpRequest, slug: str) -> HttpResponse:
        if observation := unchecked(self.visibility.observations).order_by("pk").first():
            return redirect("observations:detail", slug, observation.pk)
        messages.info(request, gettext("No capture is left to check."))
        return redirect("observations:list", slug)


class TagsPage(AboutObservation, ActionView[TagsForm]):
    form_class = TagsForm
    title = _("Change the tags")
    explanation = _("Tags help to find answers again. They change no figure.")
    done = _("The tags are saved.")

    @property
    def subject(self) -> str:
        return self.observation.code

    def get_initial(self) -> dict[str, Any]:
        return {"tags": "\n".join(sorted(map(str, self.observation.tags.all())))}

    def shown(self) -> Shown:
        return {_("Tags"): self.observation.tags.all()}

    def perform(self, form: TagsForm) -> None:
        set_tags(self.observation, form.cleaned_data["tags"].splitlines(), actor=self.actor)


class EvidenceFile(Blinded, AuditPage):
    def get(self, request: HttpRequest, slug: str, key: int, digest: str) -> FileResponse:
        return self.evidence_file(key, digest)


class RemovalsPage(Blinded, AuditPage, ActionView[DecisionForm]):
    permission = Permission.READ_HISTORY
    template_name = "observations/removals.html"
    form_class = DecisionForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        oldest = self.visibility.removals.select_related("made_by", "note").order_by("pk")
        waiting = list(oldest[:REMOVALS_SHOWN])
        rows = describe(self.visibility, [request.observation_id for request in waiting])
        by_key = {row["key"]: in_words(row) for row in rows}
        return super().get_context_data(
            removals=[(request, by_key[request.observation_id]) for request in waiting],
            has_more=len(waiting) == REMOVALS_SHOWN,
            **kwargs,
        )

    def perform(self, form: DecisionForm) -> str:
        data = form.cleaned_data
        request = get_object_or_404(self.visibility.requests, pk=data["request"])
        approve = data["decision"] == "approve"
        decide_request(request, approve=approve, note=data["note"], actor=self.actor)
        self.done = _("The request is approved.") if approve else _("The request is rejected.")
        return reverse("observations:removals", args=[self.audit.slug])
