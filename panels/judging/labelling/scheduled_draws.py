"""A schedule with a budget of checks draws each wave once it is closed and labelled."""

import logging

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from panels.audits import policies, waves
from panels.audits.models import Product, Wave
from panels.audits.permissions import Permission, permissions_of
from panels.collecting.runs import notices
from panels.collecting.runs.actions import plan_of
from panels.judging.labelling.standing import labels_to_come
from panels.judging.labels.drawing import draw
from panels.judging.models import Draw

logger = logging.getLogger(__name__)


def draw_on_schedule() -> None:
    for wave in list(_undrawn()):
        try:
            _draw_if_due(wave)
        except Exception:
            logger.exception("The checks of audit %s could not be drawn.", wave.audit_id)


def _undrawn() -> QuerySet[Wave]:
    return Wave.objects.filter(
        ~Exists(Draw.objects.filter(audit=OuterRef("audit"), wave=OuterRef("number"))),
        closed_at__isnull=False,
        run__isnull=False,
        audit__collection_plan__scheduled_by__isnull=False,
        audit__collection_plan__checks__isnull=False,
    )


@transaction.atomic
def _draw_if_due(wave: Wave) -> None:
    audit = policies.lock(wave.audit)
    if not _undrawn().filter(pk=wave.pk).exists() or labels_to_come(audit, wave.number):
        return
    # People would have to check every answer of a file that came after the draw.
    imported = audit.products.filter(arrival=Product.Arrival.IMPORT, from_wave__lte=wave.number)
    if imported.exists() and waves.unanswered(wave):
        return
    plan = plan_of(audit)
    assert plan.checks
    assert plan.scheduled_by
    if Permission.MANAGE in permissions_of(plan.scheduled_by, audit):
        draw(audit, wave.number, plan.checks, actor=None)
        notices.tell(wave, notices.DRAWN)
