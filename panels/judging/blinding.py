"""Who may see what of answers, ratings and verdicts. Blinding beats role.

Every page, endpoint, export and count outside the judges' queue starts from these functions.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl
from django.core.exceptions import PermissionDenied
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.expressions import Combinable
from django.utils.translation import gettext as _

from panels.audits.in_audit import InAudit
from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, audits_for, permissions_of
from panels.core.models import User
from panels.core.names import language_name, some_names
from panels.fieldwork.models import Observation, ValidityCheck
from panels.fieldwork.validity import waiting_requests
from panels.judging.models import Declaration, Draw, Label, LabelReading, Rating, Waiver
from panels.method.study import Study
from panels.method.vocabulary import Outcome, StudyKind

# By the names that the study format, exports and the API share.
CONTENT = {
    "id": "code",
    "participant": "participant__pseudonym",
    "wave": "wave",
    "panel": "panel",
    "country": "country",
    "language": "language",
    "invalid": "invalid",
    "observed_at": "observed_at",
    "origin": "origin",
    "model_label": "model_label",
    "plan": "plan",
    "digest": "digest",
    "prompt": "text__prompt",
    "answer": "text__answer",
    "links": "text__links",
}
QUESTION_CONTENT = {
    "id": "code",
    "wave": "wave",
    "product": "product__name",
    "entity": "entity__name",
    "question": "prompt__name",
    "language": "language",
    "repeat": "repeat",
    "country": "country",
} | {name: field for name, field in CONTENT.items() if name != "panel"}


def open_to(user_id: int, names: Collection[str] = ()) -> Q:
    """Answers that await a judge, and that this person neither captured nor has rated.

    With `names`, imported ratings under those keys count as theirs. Only the queue gives them:
    anyone can change their name, and that must uncover nothing.
    """
    captured = Q(recorded_by=user_id) & ~Q(origin=Observation.Origin.IMPORT)
    theirs = Q(judge=user_id) | Q(judge_key__in=names)
    rated = Rating.objects.in_force().filter(theirs, observation=OuterRef("pk"))
    return Q(~Exists(rated), ~captured, awaits_judges=True)


def _of_its_wave(records: QuerySet[Any], **more: Any) -> Q:
    """Observations whose wave has such a record."""
    return Q(Exists(records.filter(audit=OuterRef("audit"), wave=OuterRef("wave"), **more)))


def labels_read_by(user_id: int) -> Q:
    return _of_its_wave(LabelReading.objects.all(), reader=user_id, language=OuterRef("language"))


def barred_for(user_id: int) -> Q:
    """Answers that this person may not check, since they would follow the labels that they read."""
    return labels_read_by(user_id) & ~_of_its_wave(Waiver.objects.all())


def settled_waves(audit: Audit) -> list[int]:
    """Those whose checks are drawn, and all have their verdicts."""
    waiting = audit.observations.filter(awaits_judges=True).exclude(lot__checked=False)
    draws = audit.draws.exclude(wave__in=waiting.values("wave"))  # One search, not one a wave.
    return list(draws.order_by("wave").values_list("wave", flat=True))


def visible_labels(user: User, audit: Audit) -> QuerySet[Label]:
    """Anyone may become a judge, so until a wave's checks are done, its labels must be opened."""
    if Permission.READ_RESULTS not in permissions_of(user, audit) or not sees_verdicts(user, audit):
        return Label.objects.none()
    readings = audit.labelreadings.filter(
        reader=user, wave=OuterRef("observation__wave"), language=OuterRef("observation__language")
    )
    shown = Q(observation__wave__in=settled_waves(audit)) | Q(Exists(readings))
    return Label.objects.filter(shown, observation__audit=audit)


def has_unopened_labels(user: User, audit: Audit) -> bool:
    if not audit.assisted:
        return False
    labels = Label.objects.filter(observation__audit=audit)
    return visible_labels(user, audit).count() < labels.count()


def blind_languages(user: User, audit: Audit) -> list[str]:
    """All that the user ever offered to judge here, whatever they have dropped since."""
    declared = Declaration.objects.filter(audit=audit, judge=user)
    return declared.values_list("blind_to", flat=True).first() or []


def unsettled_languages(user: User, audit: Audit) -> list[str]:
    """Those of the user's blind languages in which an answer still awaits its verdict."""
    waiting = audit.observations.filter(awaits_judges=True, language=OuterRef("tag"))
    languages = audit.language_set.filter(Exists(waiting), tag__in=blind_languages(user, audit))
    return list(languages.values_list("tag", flat=True))


def blinded_card(user: User, audit: Audit, card: Any) -> Any:
    """Without the agreement of those languages: among few answers, it tells who rated what."""
    hidden = unsettled_languages(user, audit) if card else []
    return _without_agreement(card, hidden) if hidden else card


def _without_agreement(card: Any, tags: list[str]) -> Any:
    def blinded(rows: Any) -> Any:
        return rows | {tag: rows[tag] | {"agreement": None} for tag in tags if tag in rows}

    card = dict(card)
    if criteria := card.get("criteria"):
        card["criteria"] = {
            key: one | {"agreement": one["agreement"] | dict.fromkeys(tags)}
            for key, one in criteria.items()
        }
    if card.get("kind") == StudyKind.QUESTIONS:
        return card | {"languages": blinded(card["languages"])}
    if latest := card.get("latest_wave"):
        card["latest_wave"] = _without_agreement(latest, tags)
    return card | {"languages": card["languages"] | {"rows": blinded(card["languages"]["rows"])}}


def languages_on(card: Any) -> dict[str, Any]:
    """Each language's gates and agreement, wherever this kind of card has them."""
    if not card:
        return {}
    rows: dict[str, Any] = card["languages"]
    return rows if card.get("kind") == StudyKind.QUESTIONS else rows["rows"]


def visible_observations(user: User, audit: Audit) -> QuerySet[Observation]:
    """The audit's observations, less those that the user may yet have to rate."""
    if Permission.READ_FIELDWORK not in permissions_of(user, audit):
        return Observation.objects.none()
    return _not_to_rate(user, audit)


def readable_answers(user: User, audit: Audit) -> QuerySet[Observation]:
    """Those whose text, links and verdict a page of results may show, and nothing else of them.

    A population's answers lead to participants, so a viewer gets none. A question audit's are the
    products' own words, unless one is invalid or failed: then it may hold whatever was pasted.
    """
    granted = permissions_of(user, audit)
    if Permission.READ_RESULTS not in granted or not sees_verdicts(user, audit):
        return Observation.objects.none()
    if Permission.READ_FIELDWORK in granted:
        return _not_to_rate(user, audit)
    if not audit.is_question_audit:
        return Observation.objects.none()
    return _not_to_rate(user, audit).filter(invalid="").exclude(outcome=Outcome.ACCESS_FAILURE)


def readable_claims(user: User, audit: Audit) -> QuerySet[Rating]:
    """What those answers' verdicts rest on. Show the claim and the fact, never judge or note."""
    answer = readable_answers(user, audit).filter(pk=OuterRef("observation"), awaits_judges=False)
    return Rating.objects.carrying().filter(Exists(answer), audit=audit)


def _not_to_rate(user: User, audit: Audit) -> QuerySet[Observation]:
    observations = Observation.objects.filter(audit=audit)
    if languages := blind_languages(user, audit):
        theirs = open_to(user.pk)
        if audit.assisted:
            undrawn = Q(outcome="") & ~_of_its_wave(Draw.objects.all())
            theirs = (theirs | undrawn) & ~labels_read_by(user.pk)
        return observations.exclude(Q(language__in=languages) & theirs)
    return observations


def sees_verdicts(user: User, audit: Audit) -> bool:
    """Whoever captures answers sees none while a wave is open, whatever else they are."""
    granted = permissions_of(user, audit)
    if Permission.CAPTURE in granted:
        return not audit.wave_set.under_way()
    return Permission.READ_RESULTS in granted


def audits_with_results(user: User) -> QuerySet[Audit]:
    """Those whose results the user may read today."""
    capturing = Wave.objects.filter(
        audit__in=audits_for(user, Permission.CAPTURE), opened_at__isnull=False, closed_at=None
    )
    return audits_for(user, Permission.READ_RESULTS).exclude(pk__in=capturing.values("audit"))


def visible_ratings(user: User, audit: Audit) -> QuerySet[Rating]:
    """Leads and reviewers read the ratings of answers that have their verdict; nobody else does.

    A judge's own ratings reach them through their queue, which names no observation.
    """
    ratings = Rating.objects.filter(audit=audit, observation__awaits_judges=False)
    if Permission.READ_HISTORY in permissions_of(user, audit) and sees_verdicts(user, audit):
        return ratings
    return ratings.none()


@dataclass(frozen=True)
class Visibility:
    """What one person may read of an audit's observations and ratings."""

    user: User
    audit: Audit

    @cached_property
    def observations(self) -> QuerySet[Observation]:
        return visible_observations(self.user, self.audit)

    @cached_property
    def sees_verdicts(self) -> bool:
        return sees_verdicts(self.user, self.audit)

    @cached_property
    def ratings(self) -> QuerySet[Rating]:
        return visible_ratings(self.user, self.audit)

    @property
    def requests(self) -> QuerySet[ValidityCheck]:
        """Changes of validity that were asked for after a verdict, decided or not."""
        visible = Exists(self.observations.filter(pk=OuterRef("observation")))
        return self.audit.validity_checks.filter(visible, result=ValidityCheck.Result.REQUESTED)

    @property
    def removals(self) -> QuerySet[ValidityCheck]:
        """The requests that wait for a reviewer."""
        return self.requests & waiting_requests(self.audit)

    @property
    def columns(self) -> dict[str, str | Combinable]:
        """What may be read of an observation. An access failure is captured, and is no verdict."""
        content = QUESTION_CONTENT if self.audit.is_question_audit else CONTENT
        details = ["error", "drift", *(["levels"] if self.audit.criteria else [])]
        if self.sees_verdicts:
            return {**content, "outcome": "outcome", **{name: name for name in details}}
        failure = When(outcome=Outcome.ACCESS_FAILURE, then=F("outcome"))
        outcome = Case(failure, default=Value(""))
        return {**content, "outcome": outcome, **dict.fromkeys(details, Value(""))}


class RevealsVerdicts(InAudit):
    """Put this before `AuditPage` or `AuditViewSet`."""

    def require(self, permission: Permission) -> None:
        super().require(permission)
        if Permission.CAPTURE in self.granted and self.audit.wave_set.under_way():
            raise PermissionDenied(
                _("You record answers in this audit, so you see its results once the wave closes.")
            )


class ShowsResults(RevealsVerdicts):
    """Put this before `AuditPage` or `AuditViewSet`."""

    permission = Permission.READ_RESULTS


class ShowsAgreement(InAudit):
    @cached_property
    def hidden_agreement(self) -> str:
        """The names of the languages whose agreement `blinded_card` leaves out."""
        return some_names(unsettled_languages(self.actor, self.audit), language_name)


def blinded_study(study: Study, languages: list[str]) -> Study:
    """A judge gets no rating of an answer in their languages that still awaits its verdict."""
    waiting = study.observations.filter(
        pl.col("outcome").is_null(), pl.col("language").is_in(languages)
    )
    ratings = study.ratings.join(waiting.select(observation="id"), on="observation", how="anti")
    return replace(study, ratings=ratings)
