"""What the lead does. Nothing here takes a statement or a dispute off the card unseen."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from geo1000.publishing import actions
from geo1000.publishing.full_bundle.actions import discard_full_bundles
from geo1000.publishing.replies.models import ReplyLink, ReplyStep, StatementText
from geo1000.publishing.replies.waiting import open_links
from geo1000.publishing.requests import require_reason
from panels.audits import policies
from panels.audits.models import Audit, Entity
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.appeals import without_a_judge
from panels.judging.labels.drawing import undrawn_waves
from panels.judging.models import UnheardAppeal
from panels.method.vocabulary import Party


def reply_links() -> QuerySet[ReplyLink]:
    links = ReplyLink.objects.select_related("audit", "made_by", "statement_text")
    return links.prefetch_related("steps").annotate(disputed=Count("disputes")).order_by("pk")


def waves_to_offer(audit: Audit) -> range:
    """The judged waves that are not public yet, or else all of them, for a correction."""
    actions.require_publishable(audit)
    policies.require_frozen(audit)
    closed = actions.closed_waves(audit)
    unready = [*actions.unjudged_by_wave(audit, closed), *undrawn_waves(audit), closed + 1]
    last, published = min(unready) - 1, actions.last_published_wave(audit)
    if not last:
        raise Refused(_("A link shows closed waves whose answers all have their verdicts."))
    return range(published + 1 if published < last else 1, last + 1)


def parties(audit: Audit, last_wave: int) -> list[tuple[Party, str]]:
    """Nobody speaks for a topic."""
    if not audit.is_question_audit:
        return [(Party.PRODUCT, audit.product), (Party.ENTITY, audit.entity)]
    products = audit.products.filter(from_wave__lte=last_wave)
    entities = audit.entities.filter(from_wave__lte=last_wave).exclude(role=Entity.Role.TOPIC)
    return [
        *((Party.PRODUCT, one.name) for one in products),
        *((Party.ENTITY, one.name) for one in entities),
    ]


@transaction.atomic
def offer_reply(
    audit: Audit, party: str, name: str, days: int = ReplyLink.DEFAULT_DAYS, *, actor: User
) -> tuple[ReplyLink, str]:
    """With the link's address, which cannot be had again."""
    require(actor, Permission.MANAGE, audit)
    waves = waves_to_offer(policies.lock(audit))
    if (party, name) not in parties(audit, waves[-1]):
        raise ValidationError({"name": _("Choose a product or an entity of these waves.")})
    if open_links(audit).filter(party=party, name=name).exists():
        message = _("%(name)s has an open link. If it was lost, revoke it first.")
        raise Refused(message % {"name": name})
    shown = {"party": str(party), "name": name, "first_wave": waves[0], "last_wave": waves[-1]}
    link, address = ReplyLink.give("replies:answers", days, audit=audit, made_by=actor, **shown)
    audit.log("reply.offered", actor=actor, link=link.pk, days=days, **shown)
    return link, address


def require_revocable(link: ReplyLink) -> None:
    if not ReplyLink.live().filter(pk=link.pk).exists():
        raise Refused(_("This link no longer works."))


@transaction.atomic
def revoke(link: ReplyLink, *, actor: User) -> None:
    """What came through it stays, and the card says that it was cut short."""
    require(actor, Permission.MANAGE, link.audit)
    policies.lock(link.audit)
    require_revocable(link)
    link.end()
    link.audit.log("reply.revoked", actor=actor, link=link.pk)


def require_statement(link: ReplyLink) -> None:
    if not StatementText.objects.filter(link=link).exists():
        raise Refused(_("This link has no statement to erase."))


@transaction.atomic
def erase_statement(link: ReplyLink, reason: str, *, actor: User) -> None:
    """For words that may not be published. The card gives the reason in their place."""
    require(actor, Permission.MANAGE, link.audit)
    reason = require_reason(reason, _("Say why the statement is erased."))
    policies.lock(link.audit)
    require_statement(link)
    StatementText.objects.filter(link=link).delete()
    link.steps.create(kind=ReplyStep.Kind.ERASED, reason=reason, made_by=actor)
    link.audit.log("reply.erased", actor=actor, link=link.pk, reason=reason)
    discard_full_bundles(link.audit)


def require_stranded(audit: Audit) -> list[int]:
    if not (stranded := without_a_judge(audit)):
        raise Refused(_("No dispute lacks a judge."))
    return stranded


@transaction.atomic
def close_unheard(audit: Audit, *, actor: User) -> int:
    """Only the disputes that nobody on the team can hear. The card counts them."""
    require(actor, Permission.MANAGE, audit)
    policies.lock(audit)
    closed = UnheardAppeal.objects.bulk_create(
        UnheardAppeal(appeal_id=key, made_by=actor) for key in require_stranded(audit)
    )
    audit.log("reply.unheard", actor=actor, added=len(closed))
    return len(closed)
