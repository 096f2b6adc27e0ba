"""Starting an audit: from nothing, or from another one's design."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from geo1000.lifecycle.starting.copying import copy_design, copy_team, unsaved
from panels.audits import policies
from panels.audits.creation import create_audit, new_slug, require_may_create
from panels.audits.design.defaults import REPEATS, fill_defaults
from panels.audits.models import Audit
from panels.audits.models.audit import new_code_name, new_seed
from panels.audits.permissions import Permission, audits_for, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User
from panels.countries.registry import fill_registry
from panels.method.vocabulary import StudyKind


class Purpose(models.TextChoices):
    PRODUCT = "product", _("The same design for another product")
    CYCLE = "cycle", _("The next cycle of this audit")
    REHEARSAL = "rehearsal", _("A rehearsal, which can never be published")


def new_audit(**fields: Any) -> Audit:
    """Unsaved, with the defaults of its kind."""
    asks_questions = fields.get("study_kind") == StudyKind.QUESTIONS
    return Audit(**({"repeats": REPEATS} if asks_questions else {}) | fields)


@transaction.atomic
def start_audit(audit: Audit, *, actor: User) -> Audit:
    create_audit(audit, actor=actor)
    fill_defaults(audit, actor=actor)
    if not audit.is_question_audit:
        fill_registry(audit, actor=actor)
    audit.refresh_from_db()
    return audit


@transaction.atomic
def start_copy(
    source: Audit, purpose: str, *, name: str, product: str = "", actor: User, **of_product: str
) -> Job:
    """Refuse at once what cannot be copied, and leave the records to a job."""
    _require_copyable(source, purpose, actor)
    if source.is_question_audit and (product or any(of_product.values())):
        raise ValidationError(gettext("The copy has the same products. Change them in its draft."))
    if not source.is_question_audit and not product:
        raise ValidationError({"product": gettext("Name the product.")})
    if (name, product) == (source.name, source.product):
        if purpose == Purpose.PRODUCT and not source.is_question_audit:
            raise ValidationError({"product": gettext("Name the other product.")})
        raise ValidationError({"name": gettext("Give the copy a name of its own.")})
    asked = {"purpose": purpose, "name": name, "product": product, "slug": new_slug(name)}
    title = gettext("Copying the design")
    return jobs.enqueue(copy_job, title, actor=actor, source=source.pk, **asked, **of_product)


def copy_job(job: Job, source: int, purpose: str, **names: str) -> dict[str, Any]:
    assert job.actor
    audit = audits_for(job.actor).filter(slug=names["slug"]).first() or copy_audit(
        Audit.objects.get(pk=source), Purpose(purpose), **names, actor=job.actor
    )
    message = gettext(
        "This is the copy. Check its waves before you freeze it. For another product, also check "
        "its countries and its support for each language."
    )
    if audit.is_question_audit:
        message = gettext("This is the copy. Check its waves, and give its connections their keys.")
    return {"url": audit.get_absolute_url(), "slug": audit.slug, "message": message}


@transaction.atomic
def copy_audit(
    source: Audit,
    purpose: Purpose,
    *,
    name: str,
    product: str = "",
    slug: str = "",
    actor: User,
    **of_product: str,
) -> Audit:
    """A draft with the source's team and its design as amended.

    `of_product` may give a surface, a plan and masked names. Another product inherits only the
    surface, since the other two would say something false of it, and publish the original's.
    """
    audit = unsaved(policies.lock(source))
    _require_copyable(source, purpose, actor)
    if purpose == Purpose.PRODUCT or product != source.product:
        audit.plan = audit.masked_names = ""
    audit.name, audit.product = name, product
    for field, value in of_product.items():
        setattr(audit, field, value or getattr(audit, field))
    audit.slug, audit.code_name, audit.seed = slug, new_code_name(), new_seed()
    audit.frozen_at, audit.registration_public = None, False
    audit.kind = Audit.Kind.REHEARSAL if purpose == Purpose.REHEARSAL else Audit.Kind.LIVE
    follows = purpose == Purpose.CYCLE
    audit.previous, audit.cycle = (source, source.cycle + 1) if follows else (None, 1)
    create_audit(audit, actor=actor)

    copy_design(source, audit, follows=follows, actor=actor)
    copy_team(source, audit, actor=actor)
    audit.log("design.copied", actor=actor, source=source.slug, purpose=purpose.value)
    return audit


def _require_copyable(source: Audit, purpose: str, actor: User) -> None:
    require(actor, Permission.MANAGE, source)
    require_may_create(actor)
    policies.require_own_records(source)
    # Its classes follow from confirmed Critical events, which auditors must not learn of yet.
    if purpose == Purpose.CYCLE and source.wave_set.under_way():
        raise Refused(gettext("Close the open wave before you start the next cycle."))
