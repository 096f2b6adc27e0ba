"""What leads and reviewers read of a link's disputes."""

from typing import Any

from django.db.models import QuerySet

from geo1000.publishing.replies.models import ReplyLink
from panels.core.models import User
from panels.judging.blinding import visible_observations
from panels.judging.models import Appeal


def visible_disputes(user: User, link: ReplyLink) -> QuerySet[Any]:
    """Not those of an answer that has gone back to the judges, if this person may be one."""
    answers = visible_observations(user, link.audit)
    appeals = Appeal.objects.filter(dispute__link=link, observation__in=answers)
    return appeals.with_state().select_related("observation", "text").order_by("pk")
