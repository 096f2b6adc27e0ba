"""What publishing waits for: open deadlines, and disputes that no judge has heard yet."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from geo1000.publishing.replies.models import ReplyLink, ReplyStep
from geo1000.results.replies import reply_record
from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.core.templatetags.site import written_time
from panels.method.replies import REPLIES
from panels.method.study import Study


def open_links(audit: Audit) -> QuerySet[ReplyLink]:
    return ReplyLink.live().filter(audit=audit).exclude(steps__kind=ReplyStep.Kind.FINISHED)


def reasons_to_wait(audit: Audit, last_wave: int) -> list[str]:
    message = _("%(name)s may reply until %(deadline)s, and has not finished.")
    reasons = [
        message % {"name": link.name, "deadline": written_time(link.expires_at)}
        for link in open_links(audit).filter(first_wave__lte=last_wave).order_by("pk")
    ]
    if waiting := audit.appeals.filter(observation__wave__lte=last_wave).waiting().count():
        unheard = ngettext(
            "%(count)s dispute waits for a judge.", "%(count)s disputes wait for a judge.", waiting
        )
        reasons.append(unheard % {"count": waiting})
    return reasons


def require_replies_ended(audit: Audit, last_wave: int) -> None:
    if reasons := reasons_to_wait(audit, last_wave):
        raise Refused(" ".join(reasons))


def require_replies_in(study: Study, audit: Audit, last_wave: int) -> None:
    """With the audit locked: nothing came, and nothing can, that this study leaves out."""
    require_replies_ended(audit, last_wave)
    if reply_record(audit, last_wave).get(REPLIES) != study.record.get(REPLIES):
        raise Refused(_("A reply changed just now. Try again."))
