"""Telling leads and reviewers of a new Critical alarm."""

from django.db import transaction
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import GRANTS
from panels.core import mail
from panels.core.keys import site_link
from panels.core.models import User
from panels.method.vocabulary import AlarmType
from sentinels.alarms.access import READING, visible_alarms
from sentinels.models import Alarm

MOST_LISTED = 20


def give_notice(audit: Audit) -> None:
    """One message for all that is new. An alarm waits until someone may be told of it."""
    untold = audit.alarms.filter(type=AlarmType.CRITICAL, ending="", notified=False)
    if not mail.is_configured() or not untold.exists():
        return
    team = audit.memberships.filter(role__in=GRANTS[READING]).values("user")
    address = site_link("sentinels:alarms", audit.slug)
    with transaction.atomic():
        # Of two recomputes at once, the second finds nothing untold.
        policies.lock(audit)
        told: set[int] = set()
        for user in User.objects.filter(pk__in=team, is_active=True).order_by("pk"):
            if alarms := list(visible_alarms(user, audit).filter(pk__in=untold).order_by("number")):
                facts = {"audit": audit, "alarms": alarms[:MOST_LISTED], "total": len(alarms)}
                with mail.language_of(user):
                    body = render_to_string("sentinels/notice.txt", facts | {"address": address})
                    mail.send_mail(user.email, _("A Critical alarm needs a review"), body)
                told.update(alarm.pk for alarm in alarms)
        marked = [Alarm(pk=pk, notified=True) for pk in told]
        Alarm.objects.bulk_update(marked, ["notified"], batch_size=500)
