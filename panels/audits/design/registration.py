from django.db import transaction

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
