"""The judge's pages. They lie outside every audit's address, which would name the product."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from http import HTTPStatus
from typing import Any, ClassVar

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import ListView, TemplateView, View

from panels.audits.models import Audit
from panels.audits.permissions import Permission, audits_for
from panels.core.web import ActionView, AnyForm, SignedIn
from panels.fieldwork.models import Observation
from panels.judging import queue, ratings
from panels.judging.alone import HoldUp, hold_up
from panels.judging.disputes import Dispute, dispute_over, disputes_of
from panels.judging.forms import DeclarationForm, RatingForm, ReasonedRatingForm
from panels.judging.judges import declarations_of, declare, get_declaration
from panels.judging.known_answers import stand_ins
from panels.judging.labels.reading import has_barred_checks
from panels.judging.models import Declaration, Item, Rating
from panels.judging.sheet import MOST_FOUND, Fact, Sheet, excerpts_of, search_facts, sheet_of
from panels.judging.turns import get_item, last_item_of


class QueuePage(SignedIn, TemplateView):
    template_name = "judging/queue.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        waiting = queue.waiting_count(self.actor)
        declarations = sorted(declarations_of(self.actor), key=lambda one: bool(one.pk))
        return super().get_context_data(
            declarations=declarations,
            is_held_up=any(one.paused or one.to_practise for one in declarations),
            waiting=waiting,
            is_barred=not waiting and has_barred_checks(self.actor),
            led=[] if waiting else self._led(declarations),
            most_counted=queue.MOST_COUNTED,
            disputes=disputes_of(self.actor),
        )

    def _led(self, declarations: list[Declaration]) -> list[tuple[Audit, HoldUp]]:
        """The audits that this judge leads, and that wait for a decision of theirs."""
        judged = [one.audit_id for one in declarations if one.pk]
        waiting = Observation.objects.filter(audit=OuterRef("pk"), awaits_judges=True)
        led = audits_for(self.actor, Permission.MANAGE).filter(Exists(waiting), pk__in=judged)
        return [(audit, held) for audit in led if (held := hold_up(self.actor, audit))]

    def post(self, request: HttpRequest) -> HttpResponse:
        return redirect(next_address(self))


def next_address(view: SignedIn) -> str:
    if item := queue.next_item(actor=view.actor):
        return reverse("judging:item", args=[item.pk])
    if queue.waiting_count(view.actor):
        busy = gettext("Other judges have the remaining answers open. Try again in a few minutes.")
        messages.info(view.request, busy)
    return reverse("judging:queue")


class AboutItem(ActionView[AnyForm]):
    repeatable = True  # the actions know what they have stored

    @cached_property
    def item(self) -> Item:
        return get_item(self.actor, self.kwargs["item"])

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        except Http404:
            return render(request, "judging/withdrawn.html", status=HTTPStatus.NOT_FOUND)


class SheetPage(AboutItem[RatingForm]):
    """An answer beside the form that rates it."""

    template_name = "judging/item.html"
    most_found = MOST_FOUND
    action: ClassVar[Callable[..., Rating]]

    @cached_property
    def sheet(self) -> Sheet:
        return sheet_of(self.item)

    @cached_property
    def found(self) -> list[Fact]:
        search = self.request.GET.get("q")
        return [] if search is None else search_facts(self.item, search)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"sheet": self.sheet, "found": self.found}

    def perform(self, form: RatingForm) -> None:
        type(self).action(self.item.pk, form.assessment, actor=self.actor)

    def get_success_url(self) -> str:
        return reverse("judging:queue")


class ItemPage(SheetPage):
    form_class = RatingForm
    action = ratings.rate
    title = _("Rate this answer")
    button = _("Save and go to the next")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.item.leased_until is None:
            return redirect("judging:correct", self.item.pk)
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        last = last_item_of(self.actor)
        progress = queue.progress_of(self.actor, self.item.observation.audit)
        return super().get_context_data(leased=True, last_item=last, progress=progress, **kwargs)

    def get_success_url(self) -> str:
        return next_address(self)


class RevisionPage(SheetPage):
    form_class = ReasonedRatingForm

    @cached_property
    def history(self) -> list[Rating]:
        if trial := self.item.trial:
            gold = stand_ins.gold_ratings(self.actor).filter(trial=trial).order_by("-pk")
            own = list(map(stand_ins.as_rating, gold))
        else:
            own = list(ratings.ratings_by(self.actor).filter(item=self.item).order_by("-pk"))
        if not own:
            raise Http404
        return own

    @property
    def earlier_ratings(self) -> list[tuple[Rating, dict[str, str]]]:
        return [(one, self.sheet.criteria.in_words(one.levels)) for one in self.history]

    def get_initial(self) -> dict[str, Any]:
        return asdict(ratings.Assessment.of(self.history[0])) | {"reason": ""}


class CorrectionPage(RevisionPage):
    action = ratings.correct
    title = _("Correct your rating")
    explanation = _("Your rating is saved. A correction replaces it, and both stay on record.")
    button = _("Save the correction")
    done = _("Your correction is saved.")


class ConsensusPage(RevisionPage):
    action = ratings.agree
    title = _("Record a consensus")
    template_name = "judging/consensus.html"
    button = _("Record the consensus")
    done = _("Your half of the consensus is saved.")

    @cached_property
    def dispute(self) -> Dispute | None:
        return None if self.item.trial else dispute_over(self.item)


class ReleaseView(SignedIn, View):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        queue.release(get_item(self.actor, kwargs["item"]), actor=self.actor)
        return redirect("judging:queue")


class OwnRatingsPage(SignedIn, ListView[Rating]):
    template_name = "judging/own_ratings.html"
    paginate_by = 50

    def get_queryset(self) -> Any:
        same = Rating.objects.filter(pk=OuterRef("pk"))
        counts = Exists(same.in_force()) | Exists(same.rulings())
        own = ratings.ratings_by(self.actor).filter(replaced_by=None)
        gold = stand_ins.latest_gold_ratings(self.actor)
        return stand_ins.with_gold(own.annotate(counts=counts).order_by("-pk"), gold)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        own = list(context["object_list"])
        excerpts = excerpts_of(own)
        return context | {"rows": [(one, excerpts.get(one.observation_id)) for one in own]}


class DeclarationPage(ActionView[DeclarationForm]):
    template_name = "judging/declaration.html"
    form_class = DeclarationForm
    title = _("Your languages and interests")
    done = _("Your declaration is saved.")

    @cached_property
    def declaration(self) -> Declaration:
        return get_declaration(self.actor, self.kwargs["code"])

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"instance": self.declaration}

    def perform(self, form: DeclarationForm) -> str:
        declare(form.instance, actor=self.actor)
        return reverse("judging:queue")
