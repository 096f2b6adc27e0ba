"""Who may judge which language (N24)."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit, Role
from panels.audits.permissions import Permission, audits_for, require
from panels.audits.team.organisations import affiliation_of
from panels.core import editing
from panels.core.models import User
from panels.judging.models import Declaration, Proficiency
from panels.judging.recusal import recuse


def declaration_of(judge: User, audit: Audit) -> Declaration:
    """The stored one, or an empty one to fill in."""
    stored = Declaration.objects.filter(audit=audit, judge=judge).first()
    return stored or Declaration(audit=audit, judge=judge)


def declared_before(judge: User, audit: Audit) -> dict[str, Any]:
    """For the judge to confirm: their latest word on each language, and on ties to this entity.

    Where they have said nothing, it is the languages that they were invited for.
    """
    invited_for = affiliation_of(judge, audit).languages
    earlier: dict[str, Any] = {"languages": dict.fromkeys(invited_for, Proficiency.HIGH.value)}
    entities = set(Declaration(audit=audit).entities)
    for declaration in judge.declarations.select_related("audit").order_by("pk"):
        earlier["languages"] |= declaration.languages
        if entities.intersection(declaration.entities):
            earlier |= {
                "has_conflict": declaration.has_conflict,
                "interests": declaration.interests,
            }
    return earlier


def declarations_of(judge: User) -> list[Declaration]:
    stored = {one.audit_id: one for one in judge.declarations.select_related("audit", "judge")}
    judged = audits_for(judge, Permission.JUDGE).order_by("code_name")
    return [stored.get(audit.pk) or Declaration(audit=audit, judge=judge) for audit in judged]


def declarations_in(audit: Audit) -> list[tuple[Declaration, list[Any]]]:
    """Each judge's declaration, or an empty one, with its versions from the newest on."""
    stored = {one.judge_id: one for one in audit.declarations.select_related("judge")}
    versions = defaultdict(list)
    for version in Declaration.history.filter(audit=audit):
        versions[version.judge_id].append(version)
    members = audit.memberships.filter(role=Role.JUDGE).select_related("user")
    return [
        (stored.get(judge.pk) or Declaration(audit=audit, judge=judge), versions[judge.pk])
        for judge in (member.user for member in members)
    ]


def get_declaration(judge: User, code_name: str) -> Declaration:
    judged = audits_for(judge, Permission.JUDGE)
    return declaration_of(judge, get_object_or_404(judged, code_name=code_name))


@transaction.atomic
def declare(declaration: Declaration, *, actor: User) -> None:
    """Store the actor's own declaration, and set aside the ratings that it rules out."""
    audit = declaration.audit
    require(actor, Permission.JUDGE, audit)
    in_scope = declaration.languages_in_scope
    for tag, level in declaration.languages.items():
        if tag not in in_scope or level not in Proficiency.values:
            message = _("%(tag)s is not a language of this audit with a known proficiency.")
            raise ValidationError({"languages": message % {"tag": tag}})
    if declaration.has_conflict and not declaration.interests.strip():
        raise ValidationError({"interests": _("Say what the conflict is.")})
    declaration.judge = actor
    declaration.blind_to = sorted({*declaration.blind_to, *declaration.proficient_in})
    if declaration.unfit_for:
        policies.lock(audit)  # An import of their ratings comes wholly before or after.
    editing.save(declaration, actor=actor)
    recuse(declaration, actor=actor)
    audit.log("judge.declared", actor=actor, revision=declaration.revision)


def serving() -> QuerySet[Declaration]:
    """The declarations of people who are judges of their audit today."""
    return Declaration.objects.filter(
        judge__is_active=True,
        audit__memberships__user=F("judge"),
        audit__memberships__role=Role.JUDGE,
    )


def judges_by_audit(audits: Iterable[int]) -> dict[int, dict[str, list[User]]]:
    """By language, the qualified judges without a conflict. One with none gives an empty list."""
    judges: dict[int, dict[str, list[User]]] = defaultdict(lambda: defaultdict(list))
    for declaration in serving().filter(audit__in=audits).select_related("judge").order_by("pk"):
        for tag in declaration.qualified_for:
            judges[declaration.audit_id][tag].append(declaration.judge)
    return judges


def judges_by_language(audit: Audit) -> dict[str, list[User]]:
    return judges_by_audit([audit.pk])[audit.pk]


def languages_without_judge(audit: Audit) -> list[str]:
    judges = judges_by_language(audit)
    judged = audit.language_set.filter(judged=True).values_list("tag", flat=True)
    return [tag for tag in judged if not judges[tag]]
