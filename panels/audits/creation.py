"""Bringing an audit into being."""

import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from panels.audits.models import Audit, Membership, Role
from panels.core import editing
from panels.core.models import Ledger, User


def require_may_create(actor: User) -> None:
    if not actor.may_create_audits:
        raise PermissionDenied(_("Ask the site's administrator to let you start audits."))


def new_slug(name: str) -> str:
    """Always random in part: a slug that gave way only to a namesake would reveal the namesake."""
    stem = slugify(name.replace("ı", "i"))[:60].strip("-") or "audit"
    return f"{stem}-{secrets.token_hex(3)}"


@transaction.atomic
def create_audit(audit: Audit, *, actor: User | None) -> Audit:
    """Store a new audit, led by the actor. The command line has no actor."""
    if actor:
        require_may_create(actor)
    audit.slug = audit.slug or new_slug(audit.name)
    audit.ledger = Ledger.objects.create()
    editing.save(audit, actor=actor)
    if actor:
        editing.save(Membership(audit=audit, user=actor, role=Role.LEAD), actor=actor)
    audit.log("audit.created", actor=actor, slug=audit.slug)
    return audit
