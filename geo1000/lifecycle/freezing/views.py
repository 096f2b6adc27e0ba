"""The planner and the freeze."""

from collections import Counter
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from geo1000.lifecycle.freezing.actions import checklist_of, start_freeze
from geo1000.lifecycle.freezing.forecast import forecast, top_up
from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from geo1000.lifecycle.freezing.question_forecast import question_forecast
from panels.audits import policies
from panels.audits.design.versions import draft_state
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.collecting.connections.costs import in_dollars
from panels.core.codes import meaning
from panels.core.models import Job
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.judging.workload import MINUTES_A_RATING
from panels.method.vocabulary import Ladder, Panel


class DraftAction(AuditPage, ActionView[forms.Form]):
    """Its page sums up the whole draft, so any change to that stops it."""

    def shown(self) -> Shown | None:
        return None if self.audit.frozen else draft_state(self.audit)

    def lock(self) -> None:
        self.audit = policies.lock_draft(self.audit)


class Planner(DraftAction):
    permission = Permission.READ_DESIGN
    template_name = "lifecycle/planner.html"
    done = _("The sample is topped up.")
    minutes_a_rating = MINUTES_A_RATING

    def perform(self, form: forms.Form) -> str:
        top_up(self.audit, self.request.POST.getlist("language"), actor=self.actor)
        return str(self.request.path)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        checklist = PopulationChecklist(self.audit)
        if not checklist.can_draw:
            return super().get_context_data(gaps=checklist.blockers, **kwargs)
        expected = forecast(checklist)
        countries, languages = expected.plan.countries, expected.plan.languages
        steps = Counter(country.ladder for country in countries.values())
        return super().get_context_data(
            forecast=expected,
            panels=[(meaning(Panel(p)), slots) for p, slots in expected.slots_by_panel.items()],
            ratings=sum(expected.ratings_by_language.values()),
            languages=[
                (tag, languages[tag], expected.ratings_by_language[tag])
                for tag in sorted(languages, key=lambda tag: -languages[tag].population_slots)
            ],
            fragile=[tag for tag, language in languages.items() if language.suggested_target],
            steps=[(meaning(step), steps[step]) for step in reversed(Ladder) if steps[step]],
            countries=sorted(countries.items(), key=lambda item: -item[1].slots),
            **kwargs,
        )


class Freeze(DraftAction):
    permission = Permission.MANAGE
    template_name = "lifecycle/freeze.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if self.audit.frozen:
            return super().get_context_data(**kwargs)
        checklist = PopulationChecklist(self.audit)
        return super().get_context_data(
            checklist=checklist,
            slots=sum(slots.people for slots in checklist.slots),
            eligible=sum(country.eligible for country in checklist.design.countries.values()),
            **kwargs,
        )

    def perform(self, form: forms.Form) -> Job:
        return start_freeze(self.audit, actor=self.actor)


class QuestionPlanner(AuditPage, TemplateView):
    permission = Permission.READ_DESIGN
    template_name = "questions/planner.html"
    minutes_a_rating = MINUTES_A_RATING

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        expected = question_forecast(self.audit)
        prices = [dollars for dollars in expected.api_costs.values() if dollars is not None]
        return super().get_context_data(
            forecast=expected,
            cost=in_dollars(sum(prices)) if prices else "",
            unpriced=[name for name, dollars in expected.api_costs.items() if dollars is None],
            **kwargs,
        )


class Review(DraftAction, QuestionPlanner):
    """The last of a question audit's four screens: its plan, its checklist and the freeze."""

    permission = Permission.MANAGE
    template_name = "questions/review.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(checklist=checklist_of(self.audit), **kwargs)

    def perform(self, form: forms.Form) -> Job:
        return start_freeze(self.audit, actor=self.actor)
