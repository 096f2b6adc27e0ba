from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from geo1000.webhooks.models import Delivery, Event, Webhook, events_of
from geo1000.webhooks.sending import secret_of
from geo1000.webhooks.targets import target_of
from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import GRANTS, Permission, permissions_of, require
from panels.core.errors import Refused
from panels.core.models import Ledger, User
from sentinels.alarms.access import visible_alarms, visible_escalations

MOST_WEBHOOKS = 10


def add_webhook(
    audit: Audit, url: str, events: Collection[str], *, actor: User
) -> tuple[Webhook, str]:
    """The webhook, which hears of events from now on, and its secret."""
    require(actor, Permission.MANAGE, audit)
    chosen = [event.value for event in events_of(audit) if event in events]
    if not chosen:
        raise ValidationError({"events": _("Choose at least one event.")})
    target_of(url)  # before any lock, since looking a name up can be slow
    with transaction.atomic():
        policies.lock(audit)
        if audit.webhooks.filter(ended_at=None).count() >= MOST_WEBHOOKS:
            message = _("An audit can have %(most)s webhooks. Stop one first.")
            raise Refused(message % {"most": MOST_WEBHOOKS})
        webhook = audit.webhooks.create(
            url=url,
            events=chosen,
            made_by=actor,
            last_entry=Ledger.objects.get(pk=audit.ledger_id).length,
            last_alarm=audit.alarms.aggregate(last=Max("number", default=0))["last"],
        )
        audit.log("webhook.added", actor=actor, webhook=webhook.pk, events=chosen)
    return webhooks_of(audit).get(pk=webhook.pk), secret_of(webhook)


def stop_webhook(webhook: Webhook, *, actor: User) -> None:
    require(actor, Permission.MANAGE, webhook.audit)
    end(webhook, actor=actor)


@transaction.atomic
def end(webhook: Webhook, *, actor: User | None) -> None:
    """Its log stays. There is no actor where the receiver said that it is gone."""
    if Webhook.objects.filter(pk=webhook.pk, ended_at=None).update(ended_at=timezone.now()):
        waiting = webhook.deliveries.filter(state=Delivery.State.WAITING)
        waiting.update(state=Delivery.State.FAILED, due_at=None)
        webhook.audit.log("webhook.stopped", actor=actor, webhook=webhook.pk)
    webhook.refresh_from_db()


@transaction.atomic
def resend(delivery: Delivery, *, actor: User) -> None:
    require(actor, Permission.MANAGE, delivery.webhook.audit)
    if Webhook.objects.select_for_update(no_key=True).get(pk=delivery.webhook_id).ended_at:
        raise Refused(_("This webhook has been stopped."))
    delivery.state, delivery.due_at = Delivery.State.WAITING, timezone.now()
    delivery.save(update_fields=["state", "due_at"])


def webhooks_of(audit: Audit) -> QuerySet[Webhook]:
    """Each is `paused` or not: someone who has left must not go on hearing of the audit."""
    leads = audit.memberships.filter(role__in=GRANTS[Permission.MANAGE], user__is_active=True)
    paused = ~Exists(leads.filter(user=OuterRef("made_by")))
    return audit.webhooks.select_related("made_by").annotate(paused=paused)


def visible_deliveries(user: User, webhook: Webhook) -> QuerySet[Delivery]:
    """An alarm gives a verdict away, so blinding holds for the log and for what is sent."""
    audit = webhook.audit
    if Permission.MANAGE not in permissions_of(user, audit):
        return webhook.deliveries.none()
    return webhook.deliveries.filter(
        Q(event__in=[Event.CARD, Event.REPORT, Event.WAVE])
        | Q(event=Event.ALARM, number__in=visible_alarms(user, audit).values("number"))
        | Q(event=Event.DECISION, number__in=visible_escalations(user, audit).values("number"))
    )
