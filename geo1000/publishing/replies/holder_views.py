"""The pages of a link's holder. They name neither the audit nor anyone on its team."""

from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView
from django.views.generic.base import ContextMixin, View

from geo1000.publishing.replies import reading, replying
from geo1000.publishing.replies.forms import SHOWN, DisputeForm, StatementForm
from geo1000.publishing.replies.models import ReplyLink
from panels.core.errors import Refused
from panels.core.web import ActionView, page_of

ANSWERS_ON_A_PAGE = 20


class HolderPage(ContextMixin, View):
    most_disputes = replying.MOST_DISPUTES
    longest_evidence = replying.LONGEST_EVIDENCE
    longest_statement = replying.LONGEST_STATEMENT

    @property
    def link(self) -> ReplyLink:
        link: ReplyLink = self.kwargs["link"]
        return link

    @property
    def back(self) -> str:
        """To the list as its holder left it."""
        return reverse("replies:answers", query=self.request.GET)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(link=self.link, layout="replies/base.html", **kwargs)


class Answers(HolderPage, TemplateView):
    template_name = "replies/answers.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        show = asked if (asked := self.request.GET.get("show")) in SHOWN else "failed"
        answers = reading.chosen_answers(self.link, str(show)).order_by("-wave", "language", "pk")
        page = page_of(self.request, answers, ANSWERS_ON_A_PAGE)
        counts = reading.counts_by_language(self.link)
        names = ("answers", "judged", "failed", "readable")
        disputed = self.link.disputes.count()
        return super().get_context_data(
            show=show,
            lists=SHOWN,
            page_obj=page,
            answers=reading.shown_answers(self.link, page),
            counts=counts,
            total={name: sum(row[name] for row in counts) for name in names},
            disputed=disputed,
            may_dispute=self.link.status == ReplyLink.Status.OPEN and disputed < self.most_disputes,
        )


class Dispute(HolderPage, ActionView[DisputeForm]):
    template_name = "replies/dispute.html"
    form_class = DisputeForm
    title = _("Dispute this verdict")
    button = _("Send the dispute")

    @cached_property
    def answer(self) -> reading.Answer:
        answer = get_object_or_404(reading.chosen_answers(self.link, "all"), pk=self.kwargs["key"])
        return reading.shown_answers(self.link, [answer])[0]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(answer=self.answer, **kwargs)

    def require_possible(self) -> None:
        replying.require_room(self.link)
        if self.answer.disputable:
            return
        if self.answer.dispute:
            raise Refused(gettext("You have disputed this verdict already."))
        raise Refused(gettext("Only an answer that people judged to fail can be disputed."))

    def perform(self, form: DisputeForm) -> str:
        replying.dispute(self.link, self.answer.id, form.cleaned_data["evidence"])
        return f"{self.back}#answer-{self.answer.id}"


class Statement(HolderPage, ActionView[StatementForm]):
    template_name = "replies/statement.html"
    form_class = StatementForm
    title = _("Give a statement")
    explanation = _(
        "The card will show it word for word, as plain text, and in public. You can give one, and "
        "cannot change it afterwards."
    )
    button = _("Send the statement")

    def require_possible(self) -> None:
        replying.require_no_statement(self.link)

    def perform(self, form: StatementForm) -> None:
        replying.give_statement(self.link, form.cleaned_data["statement"])


class Finish(HolderPage, ActionView[forms.Form]):
    title = _("Finish your reply")
    explanation = _(
        "The card can then be published before your deadline, once your disputes are heard. You "
        "can add no further dispute or statement."
    )
    button = _("Finish the reply")

    def require_possible(self) -> None:
        replying.require_unfinished(self.link)

    def perform(self, form: forms.Form) -> None:
        replying.finish(self.link)
