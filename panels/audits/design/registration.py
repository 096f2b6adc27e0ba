from django.db import transaction
from django.db.models import Q

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.models import User


@transaction.atomic
def show_registration(audit: Audit, *, public: bool, actor: User) -> None:
    """Let anyone read the frozen design and its amendments, or stop that."""
    require(actor, Permission.MANAGE, audit)
    stored = policies.lock(audit)
    policies.require_frozen(stored)
    if stored.registration_public != public:
        stored.registration_public = public
        editing.save(stored, actor=actor)
        audit.log("registration.shown" if public else "registration.hidden", actor=actor)


def public_versions(audit: Audit) -> int:
    """How many versions of the design anyone may read, counted from the first.

    Once there is an answer, an amendment may follow from a result, as an escalation's sample
    does. Each version holds those before it, so all later ones wait for a card that lists them.
    """
    on_cards = len(audit.cards.values_list("seal__designs", flat=True).last() or ())
    if not audit.registration_public:
        return on_cards
    versions = audit.versions.all()
    if answered_at := audit.observations.order_by("pk").values_list("recorded_at").first():
        versions = versions.filter(Q(number=1) | Q(made_at__lt=answered_at[0]))
    return max(versions.count(), on_cards)
