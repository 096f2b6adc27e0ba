"""An audit's home page: what is done, what blocks, and what to do next."""

from typing import Any

from django.views.generic import TemplateView

from geo1000.lifecycle.freezing.actions import checklist_of
from geo1000.lifecycle.home import question_steps
from geo1000.lifecycle.home.queues import queues_of
from geo1000.lifecycle.home.steps import Progress, Step, draft_steps
from geo1000.publishing.outdated import reasons_to_correct
from panels.audits.models import Wave
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.judging.blinding import sees_verdicts
from panels.judging.judges import languages_without_judge


class Home(AuditPage, TemplateView):
    permission = Permission.READ_DESIGN
    template_name = "lifecycle/home.html"
    draft_steps = staticmethod(draft_steps)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        if Permission.READ_RESULTS in self.granted:
            context["reasons_to_correct"] = reasons_to_correct(self.audit)
        if self.audit.is_draft:
            checklist = checklist_of(self.audit)
            context |= {"checklist": checklist, "steps": self.draft_steps(checklist.blockers)}
        elif self.audit.frozen:
            context |= self._fieldwork(outdated=bool(context.get("reasons_to_correct")))
        return context

    def _fieldwork(self, outdated: bool) -> dict[str, Any]:
        waves = list(self.audit.wave_set.all())
        with_results = sees_verdicts(self.actor, self.audit)
        return {
            "wave": next((wave for wave in waves if not wave.closed_at), None),
            "waves": len(waves),
            "with_results": with_results and Permission.READ_RESULTS in self.granted,
            "queues": queues_of(self.actor, self.audit),
            "unjudged": languages_without_judge(self.audit),
            "steps": self.steps(waves, outdated=outdated, with_results=with_results),
        }

    def steps(self, waves: list[Wave], *, outdated: bool, with_results: bool) -> list[Step]:
        assert self.snapshot
        return Progress(self.audit, self.snapshot, waves, outdated).steps(with_results=with_results)


class QuestionHome(Home):
    template_name = "questions/home.html"
    draft_steps = staticmethod(question_steps.draft_steps)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        arrivals = set(self.audit.products.values_list("arrival", flat=True))
        return super().get_context_data(arrivals=arrivals, **kwargs)

    def steps(self, waves: list[Wave], *, outdated: bool, with_results: bool) -> list[Step]:
        return question_steps.wave_steps(self.audit, waves, outdated=outdated)
