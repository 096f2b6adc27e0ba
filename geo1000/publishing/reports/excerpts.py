"""A report's erasable words: whose may be quoted, and who reads them."""

import secrets

from django.db.models import Q, QuerySet

from geo1000.publishing.bundle.report_format import Words
from geo1000.publishing.models import PrivateReport, ReportExcerpt
from panels.audits.models import Audit
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.blinding import readable_answers
from panels.method.digests import digest


def of_participants(audit: Audit) -> Q:
    """Answers that were neither collected from a product nor asked by one of the team."""
    theirs = Q(participant__isnull=False) & ~Q(asker=Observation.Asker.AUDITOR)
    return theirs & ~Q(origin=Observation.Origin.AUDITOR) if audit.is_question_audit else theirs


def promised_privacy(audit: Audit) -> Q:
    """Those who agreed to the site's own text were told that only the team and judges read them."""
    without_own_text = audit.language_set.filter(consent="").values("tag")
    return Q(origin=Observation.Origin.PARTICIPANT, language__in=without_own_text)


def quotable(audit: Audit, *, consent_covers: bool) -> QuerySet[Observation]:
    """`consent_covers` is the lead's word that participants agreed to be quoted to a client."""
    barred = promised_privacy(audit) if consent_covers else of_participants(audit)
    return audit.observations.exclude(barred)


def may_need_consent(audit: Audit) -> bool:
    return quotable(audit, consent_covers=True).filter(of_participants(audit)).exists()


class Excerpts:
    """Those of a report that is being prepared."""

    def __init__(self) -> None:
        self._rows: list[ReportExcerpt] = []

    def seal(self, words: Words, *, answer: int | None = None, note: int | None = None) -> str:
        """They are erased with the `answer` or the `note` that they come from."""
        salt = secrets.token_hex(16)
        row = ReportExcerpt(observation_id=answer, note_id=note, words=words, salt=salt)
        self._rows.append(row)
        return digest(words, row.salt)

    def store(self, report: PrivateReport) -> None:
        keys = [row.observation_id for row in self._rows if row.observation_id]
        quoted = report.audit.observations.filter(pk__in=keys)
        theirs = set(quoted.filter(of_participants(report.audit)).values_list("pk", flat=True))
        for row in self._rows:
            row.report, row.of_participant = report, row.observation_id in theirs
        ReportExcerpt.objects.bulk_create(self._rows)


def for_the_team(report: PrivateReport, reader: User) -> QuerySet[ReportExcerpt]:
    """A report shows nobody on the team an answer that its other pages keep from them."""
    readable = readable_answers(reader, report.audit).filter(
        pk__in=report.excerpts.values("observation")
    )
    return report.excerpts.filter(Q(observation=None) | Q(observation__in=readable))


def for_the_public(report: PrivateReport, *, with_quotes: bool) -> QuerySet[ReportExcerpt]:
    return report.excerpts.filter(of_participant=False) if with_quotes else report.excerpts.none()
