"""Organisations in a team, who belongs to which, and the repeats that they own."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Affiliation, Audit, Organisation, Role
from panels.audits.models.language import require_in_scope
from panels.audits.permissions import Permission, require
from panels.core import editing
from panels.core.models import User
from panels.core.names import alphabetical, language_name
from panels.tables.spelling import fold


def organisations_of(audit: Audit) -> list[Organisation]:
    return sorted(audit.organisations.all(), key=alphabetical)


def affiliation_of(user: User, audit: Audit) -> Affiliation:
    """The stored one, or an empty one."""
    stored = audit.affiliations.filter(user=user).select_related("organisation").first()
    return stored or Affiliation(audit=audit, user=user)


def repeats_by_language(audit: Audit) -> dict[str, int]:
    """How many there are to own. A population audit has none."""
    languages = audit.language_set.all() if audit.is_question_audit else ()
    return {language.tag: language.repeats or audit.repeats for language in languages}


def owners_of_repeats(audit: Audit, language: str) -> dict[int, Organisation]:
    owners = audit.organisations.all()
    return {one.repeats[language]: one for one in owners if language in one.repeats}


@transaction.atomic
def save_organisation(organisation: Organisation, *, actor: User) -> None:
    audit = organisation.audit
    require(actor, Permission.MANAGE, audit)
    policies.lock(audit)
    others = list(audit.organisations.exclude(pk=organisation.pk))
    if fold(organisation.name) in {fold(other.name) for other in others}:
        raise ValidationError({"name": _("The team has an organisation of this name already.")})
    counts = repeats_by_language(audit)
    for tag, repeat in organisation.repeats.items():
        require_free_repeat(tag, repeat, counts, others)
    editing.save(organisation, actor=actor)
    audit.log("team.organisation_saved", actor=actor, organisation=organisation.pk)


def require_free_repeat(
    tag: str, repeat: int, counts: dict[str, int], others: Collection[Organisation]
) -> None:
    named = {"repeat": repeat, "language": language_name(tag) if tag in counts else tag[:35]}
    if not 1 <= repeat <= counts.get(tag, 0):
        raise ValidationError(_("The design has no repeat %(repeat)s in %(language)s.") % named)
    if owner := next((one for one in others if one.repeats.get(tag) == repeat), None):
        message = _("Repeat %(repeat)s in %(language)s belongs to %(organisation)s.")
        raise ValidationError(message % (named | {"organisation": owner}))


def require_fitting(
    audit: Audit,
    roles: Collection[str],
    organisation: Organisation | None,
    languages: Collection[str],
) -> None:
    if languages:
        require_in_scope(audit, *languages)
    if organisation and organisation.audit_id != audit.pk:
        raise ValidationError({"organisation": _("Choose an organisation of this audit.")})
    if Role.COORDINATOR in roles and not organisation:
        raise ValidationError({"organisation": _("A coordinator needs an organisation.")})


def affiliate(
    affiliation: Affiliation,
    organisation: Organisation | None,
    languages: Collection[str],
    *,
    actor: User,
) -> bool:
    """For an action that has locked the audit, and writes to its ledger. True if it changed."""
    wanted = organisation, sorted(set(languages))
    if wanted == (affiliation.organisation, affiliation.languages):
        return False
    affiliation.organisation, affiliation.languages = wanted
    editing.save(affiliation, actor=actor)
    return True
