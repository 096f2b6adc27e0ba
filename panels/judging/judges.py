"""Who may judge which language (N24)."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit, Role
from panels.audits.permissions import Permission, audits_for, require
from panels.audits.team.organisations import affiliation_of
from panels.core import editing
from panels.core.models import User
from panels.judging.models import Declaration, KnownAnswer, PracticeRound, Proficiency
from panels.judging.models.known_answers import Use
from panels.judging.recusal import recuse

HAS_KNOWN_ANSWERS = Exists(KnownAnswer.objects.filter(audit=OuterRef("audit")))


class Remit(NamedTuple):
    """The audits and languages that a judge may rate, and the audits that may test them."""

    places: set[tuple[int, str]]
    tested_in: set[int]


def remit_of(judge: User, audit: Audit | None = None) -> Remit:
    own = (
        serving().filter(judge=judge).only("audit", "judge", "languages", "has_conflict", "paused")
    )
    declarations: list[Any] = with_practice(own.filter(audit=audit) if audit else own)
    return Remit(
        {(one.audit_id, tag) for one in declarations for tag in one.qualified_for},
        {one.audit_id for one in declarations if one.has_known_answers},
    )


def with_practice(stored: QuerySet[Declaration]) -> list[Declaration]:
    """With `practised` filled in. That costs no further query where no audit has such items."""
    declarations = list(stored.annotate(has_known_answers=HAS_KNOWN_ANSWERS))
    if tested := [one for one in declarations if one.has_known_answers]:
        audits = {one.audit_id for one in tested}
        items = KnownAnswer.objects.in_use().filter(audit__in=audits, use=Use.PRACTICE)
        asked = set(items.values_list("audit", "language").distinct())
        rounds = PracticeRound.objects.filter(
            audit__in=audits, judge__in={one.judge_id for one in tested}, passed=True
        )
        passed = set(rounds.values_list("audit", "judge", "language"))
        for one in tested:
            one.practised = {
                tag: False for tag in one.languages if (one.audit_id, tag) in asked
            } | {tag: True for tag in one.languages if (one.audit_id, one.judge_id, tag) in passed}
    return list(declarations)


def declaration_of(judge: User, audit: Audit) -> Declaration:
    """The stored one, or an empty one to fill in."""
    stored = with_practice(Declaration.objects.filter(audit=audit, judge=judge))
    return stored[0] if stored else Declaration(audit=audit, judge=judge)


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
    own = with_practice(judge.declarations.select_related("audit", "judge"))
    stored = {one.audit_id: one for one in own}
    judged = audits_for(judge, Permission.JUDGE).order_by("code_name")
    return [stored.get(audit.pk) or Declaration(audit=audit, judge=judge) for audit in judged]


def declarations_in(audit: Audit) -> list[tuple[Declaration, list[Any]]]:
    """Each judge's declaration, or an empty one, with its versions from the newest on."""
    stored = {
        one.judge_id: one for one in with_practice(audit.declarations.select_related("judge"))
    }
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


def carry_declarations_over(audit: Audit, *, actor: User) -> None:
    """Part of a copy's freeze. A word on conflicts says nothing of an entity that is new."""
    copied = audit.ledger.entries.filter(kind="design.copied").first()
    source = copied and Audit.objects.filter(slug=copied.details["source"]).first()
    blank = Declaration(audit=audit)
    if not source or {*blank.entities} - {*Declaration(audit=source).entities}:
        return
    judges = audit.memberships.filter(role=Role.JUDGE).exclude(user__declarations__audit=audit)
    in_scope, carried = set(blank.languages_in_scope), []
    for earlier in source.declarations.filter(judge__in=judges.values("user")).order_by("pk"):
        kept = ("judge_id", "has_conflict", "interests", "paused")
        twin = Declaration(audit=audit, **{name: getattr(earlier, name) for name in kept})
        twin.languages = {tag: level for tag, level in earlier.languages.items() if tag in in_scope}
        twin.blind_to = sorted(twin.proficient_in)
        carried.append(twin)
    editing.create_all(carried, actor=actor, reason=_("Carried over from the original audit"))


def serving() -> QuerySet[Declaration]:
    """The declarations of people who are judges of their audit today."""
    return Declaration.objects.filter(
        judge__is_active=True,
        audit__memberships__user=F("judge"),
        audit__memberships__role=Role.JUDGE,
    )


def judges_by_audit(audits: Iterable[int]) -> dict[int, dict[str, list[User]]]:
    """By language, the judges who may rate it today. One with none gives an empty list."""
    judges: dict[int, dict[str, list[User]]] = defaultdict(lambda: defaultdict(list))
    declarations = serving().filter(audit__in=audits).select_related("judge").order_by("pk")
    for declaration in with_practice(declarations):
        for tag in declaration.qualified_for:
            judges[declaration.audit_id][tag].append(declaration.judge)
    return judges


def judges_by_language(audit: Audit) -> dict[str, list[User]]:
    return judges_by_audit([audit.pk])[audit.pk]


def languages_without_judge(audit: Audit) -> list[str]:
    judges = judges_by_language(audit)
    judged = audit.language_set.filter(judged=True).values_list("tag", flat=True)
    return [tag for tag in judged if not judges[tag]]
