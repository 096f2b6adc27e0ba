"""The freeze: draw any slots, store the design with its digest, and lock it."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from geo1000.lifecycle.freezing.checklist import Checklist
from geo1000.lifecycle.freezing.population_checklist import PopulationChecklist
from geo1000.lifecycle.freezing.question_checklist import QuestionChecklist
from panels.audits import policies
from panels.audits.design.versions import draft_revision, store_first_version
from panels.audits.models import Audit, DesignVersion, Snapshot
from panels.audits.permissions import Permission, require
from panels.core import editing, jobs
from panels.core.errors import Refused
from panels.core.models import Job, User
from panels.judging.judges import carry_declarations_over
from panels.judging.labels.plan import instructions_of
from panels.method.versions import newest_method
from panels.method.vocabulary import StudyKind

CHECKLISTS: dict[str, type[Checklist]] = {
    StudyKind.POPULATION: PopulationChecklist,
    StudyKind.QUESTIONS: QuestionChecklist,
}


def checklist_of(audit: Audit) -> Checklist:
    return CHECKLISTS[audit.study_kind](audit)


@transaction.atomic
def freeze(audit: Audit, revision: int | None = None, *, actor: User) -> DesignVersion:
    """With a `revision`, only the draft that had it."""
    checklist = _ready(audit, revision, actor)
    checklist.prepare(actor)
    audit.refresh_from_db()
    audit.frozen_at, audit.method_version = timezone.now(), newest_method()
    if audit.assisted:  # The usual ones may differ in a later release.
        audit.label_instructions = instructions_of(audit)
    editing.save(audit, actor=actor)
    version = store_first_version(audit, actor=actor)
    Snapshot.objects.create(audit=audit)
    carry_declarations_over(audit, actor=actor)
    audit.log("design.frozen", actor=actor, version=version.number, design=version.digest)
    return version


@transaction.atomic
def start_freeze(audit: Audit, revision: int | None = None, *, actor: User) -> Job:
    """Refuse at once what the checklist blocks, and leave the draw to a job."""
    asked = {"audit": audit.pk, "revision": draft_revision(_ready(audit, revision, actor).audit)}
    return jobs.enqueue(freeze_job, _("Freezing the design"), actor=actor, **asked)


def freeze_job(job: Job, audit: int, revision: int | None = None) -> dict[str, Any]:
    assert job.actor
    stored = Audit.objects.get(pk=audit)
    version = stored.versions.first() or freeze(stored, revision, actor=job.actor)
    message = _("The design is frozen.")
    return {"url": stored.get_absolute_url(), "message": message, "digest": version.digest}


def _ready(audit: Audit, revision: int | None, actor: User) -> Checklist:
    require(actor, Permission.MANAGE, audit)
    stored = policies.lock_draft(audit)
    if revision is not None and revision != draft_revision(stored):
        raise Refused(_("The design has changed since you saw it. Check it, then freeze it."))
    checklist = checklist_of(stored)
    if blockers := checklist.blockers:
        rule = next((gap.rule for gap in blockers if gap.rule), None)
        raise Refused(" ".join(gap.message for gap in blockers), rule=rule)
    return checklist
