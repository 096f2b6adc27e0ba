from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import ListView

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.judging.forms import HandBackForm
from panels.judging.hand_backs import (
    hand_back,
    is_handed_back,
    require_returnable,
    visible_hand_backs,
)
from panels.judging.models import HandBack
from panels.judging.views.judge import AboutItem, next_address


class HandBackPage(AboutItem[HandBackForm]):
    form_class = HandBackForm
    title = _("Hand this answer back")
    explanation = _(
        "Another judge will rate it, and you will not see it again. The audit’s lead reads your"
        " reason. If the answer is only hard to decide, go back and choose Unknown."
    )
    button = _("Hand it back")
    done = _("The answer is handed back.")

    @property
    def back(self) -> str:
        return reverse("judging:item", args=[self.kwargs["item"]])

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if is_handed_back(kwargs["item"], self.actor):
            return redirect("judging:queue")
        return super().get(request, *args, **kwargs)

    def require_possible(self) -> None:
        require_returnable(self.item)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(item=self.item, **kwargs)

    def perform(self, form: HandBackForm) -> str:
        hand_back(self.kwargs["item"], **form.cleaned_data, actor=self.actor)
        return next_address(self)


class HandBackList(AuditPage, ListView[HandBack]):
    permission = Permission.READ_HISTORY
    template_name = "judging/hand_backs.html"
    paginate_by = 50

    def get_queryset(self) -> QuerySet[HandBack]:
        return visible_hand_backs(self.actor, self.audit)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        counts = self.get_queryset().values("judge", "judge__name").annotate(answers=Count("pk"))
        return super().get_context_data(most=counts.order_by("-answers", "judge")[:10], **kwargs)
