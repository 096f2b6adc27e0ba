"""One person's sight of an audit's observations. Every page, endpoint and file starts here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Value, When
from django.db.models.expressions import Combinable

from panels.audits.models import Audit
from panels.core.database.bulk import Among
from panels.core.models import User
from panels.fieldwork.models import Observation, Tag, ValidityCheck
from panels.fieldwork.search import with_reuse_flags
from panels.fieldwork.validity import waiting_requests
from panels.judging import blinding
from panels.judging.models import Rating
from panels.judging.queue import MOST_COUNTED
from panels.method.vocabulary import Outcome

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


@dataclass(frozen=True)
class Sight:
    user: User
    audit: Audit

    @cached_property
    def observations(self) -> QuerySet[Observation]:
        return blinding.visible_observations(self.user, self.audit)

    @cached_property
    def sees_verdicts(self) -> bool:
        return blinding.sees_verdicts(self.user, self.audit)

    @cached_property
    def ratings(self) -> QuerySet[Rating]:
        return blinding.visible_ratings(self.user, self.audit)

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
        if self.sees_verdicts:
            return {**CONTENT, "outcome": "outcome", "error": "error", "drift": "drift"}
        failure = When(outcome=Outcome.ACCESS_FAILURE, then=F("outcome"))
        outcome = Case(failure, default=Value(""))
        return {**CONTENT, "outcome": outcome, "error": Value(""), "drift": Value("")}

    def describe(self, keys: list[int]) -> list[dict[str, Any]]:
        """The visible observations with these primary keys, newest first, as plain values."""
        columns = self.columns | {
            "key": "pk",
            "erased_at": "participant__erased_at",
            "reused_text": "reused_text",
            "reused_screenshot": "reused_screenshot",
        }
        found = with_reuse_flags(self.observations.filter(pk__in=keys)).order_by("-pk")
        rows = [
            dict(zip(columns, row, strict=True)) for row in found.values_list(*columns.values())
        ]
        tags = tags_by_observation(keys)
        hidden = not self.sees_verdicts
        return [row | {"tags": tags[row["key"]], "verdict_hidden": hidden} for row in rows]


def tags_by_observation(keys: list[int]) -> defaultdict[int, list[str]]:
    names: defaultdict[int, list[str]] = defaultdict(list)
    tags = Tag.objects.filter(Among(F("observation"), keys))
    for key, name in sorted(tags.values_list("observation", "name")):
        names[key].append(name)
    return names


def unchecked(observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Participants' own captures whose validity nobody has looked at."""
    return observations.filter(awaits_check=True)


def unchecked_count(user: User, audit: Audit) -> int:
    """Counting stops at `MOST_COUNTED`."""
    return unchecked(Sight(user, audit).observations)[:MOST_COUNTED].count()


def removals_count(user: User, audit: Audit) -> int:
    """Counting stops at `MOST_COUNTED`."""
    return Sight(user, audit).removals[:MOST_COUNTED].count()
