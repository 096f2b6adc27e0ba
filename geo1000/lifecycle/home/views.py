"""An audit's home page: what was found, and then what waits. A draft's says what to do next."""

from functools import cached_property
from typing import Any

from django.views.generic import TemplateView

from geo1000.lifecycle.freezing.actions import checklist_of
from geo1000.lifecycle.home import question_steps
from geo1000.lifecycle.home.queues import queues_of, waves_to_draw
from geo1000.lifecycle.home.steps import Progress, Step, draft_steps
from geo1000.lifecycle.home.waiting import waves_to_publish
from geo1000.publishing.outdated import reasons_to_correct
from geo1000.results.pages import WithResults
from panels.audits.models import Wave
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.judging.blinding import sees_verdicts
from panels.judging.judges import languages_without_judge


class AboutProgress(AuditPage, TemplateView):
    permission = Permission.READ_DESIGN

    @cached_property
    def waves(self) -> list[Wave]:
        return list(self.audit.wave_set.all())

    @cached_property
    def reasons_to_correct(self) -> list[str]:
        return reasons_to_correct(self.audit) if Permission.READ_RESULTS in self.granted else []


class Home(WithResults, AboutProgress):
    template_name = "lifecycle/home.html"
    draft_steps = staticmethod(draft_steps)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(reasons_to_correct=self.reasons_to_correct, **kwargs)
        if self.audit.is_draft:
            checklist = checklist_of(self.audit)
            return context | {"checklist": checklist, "steps": self.draft_steps(checklist.blockers)}
        if Permission.READ_RESULTS in self.granted and sees_verdicts(self.actor, self.audit):
            context |= {"results": self.results, "labelled_wave": self.labelled_wave}
        return context | self._fieldwork() if self.audit.frozen else context

    def _fieldwork(self) -> dict[str, Any]:
        return {
            "wave": next((wave for wave in self.waves if not wave.closed_at), None),
            "waves": len(self.waves),
            "queues": queues_of(self.actor, self.audit),
            "unjudged": languages_without_judge(self.audit),
            "steps": self.steps(),
        }

    def can_publish(self) -> bool:
        return waves_to_publish().filter(audit=self.audit).exists()

    def awaits_its_draw(self) -> bool:
        wave = self.labelled_wave
        return wave is not None and wave.number in waves_to_draw(self.audit)

    @cached_property
    def labelled_wave(self) -> Wave | None:
        """The latest whose labels are in no figure yet."""
        if not self.audit.assisted:
            return None
        waiting = self.audit.drawsecrets.exclude(wave__in=self.results.sight.settled)
        return (
            self.audit.wave_set.filter(number__in=waiting.values("wave")).order_by("number").last()
        )

    def steps(self) -> list[Step]:
        """The standard's sixteen have a page of their own."""
        return []


class QuestionHome(Home):
    template_name = "questions/home.html"
    draft_steps = staticmethod(question_steps.draft_steps)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        arrivals = set(self.audit.products.values_list("arrival", flat=True))
        return super().get_context_data(arrivals=arrivals, **kwargs)

    def steps(self) -> list[Step]:
        """A client has no part in them."""
        if Permission.READ_FIELDWORK not in self.granted:
            return []
        outdated = bool(self.reasons_to_correct)
        return question_steps.wave_steps(self.audit, self.waves, outdated=outdated)


class Steps(AboutProgress):
    template_name = "lifecycle/steps.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        steps = []
        if self.audit.is_draft:
            steps = draft_steps(checklist_of(self.audit).blockers)
        elif self.snapshot:
            progress = Progress(
                self.audit, self.snapshot, self.waves, bool(self.reasons_to_correct)
            )
            steps = progress.steps(with_results=sees_verdicts(self.actor, self.audit))
        return super().get_context_data(steps=steps, **kwargs)
