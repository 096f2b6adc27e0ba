"""An audit's results as one person may read them. There is a class for each kind of audit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, ClassVar
from urllib.parse import urlencode

import msgspec
from django.http import Http404
from django.urls import reverse

from geo1000.cards.plots import Link, no_link
from geo1000.results import parts
from languages.findings.frames import Sight
from panels.audits.models import Audit, Snapshot
from panels.core.models import User

Table = tuple[Sequence[str], list[Sequence[Any]]]
TABLES = ("scores", "languages", "trend", "questions", "criteria")


@dataclass(frozen=True)
class Place:
    """What a reader asked to see, by name. Whatever is empty is not narrowed, or is the default."""

    wave: int | None = None
    entity: str = ""
    product: str = ""
    language: str = ""
    question: str = ""
    topic: str = ""


@dataclass(frozen=True)
class Results(ABC):
    """It shows verdicts, so its caller must know that the user `sees_verdicts`."""

    user: User
    audit: Audit
    place: Place
    # Where this kind of audit has its templates `overview.html` and `questions.html`.
    templates: ClassVar[str]

    @cached_property
    def sight(self) -> Sight:
        return Sight.of(self.audit, self.user)

    @cached_property
    def outline(self) -> Any:
        """None until the first figures are computed."""
        return self.read(parts.OUTLINE)

    @property
    def outline_digest(self) -> str:
        return sha256(msgspec.json.encode(self.outline)).hexdigest()

    @cached_property
    def freshness(self) -> tuple[datetime | None, bool]:
        """When the figures were computed, and whether newer changes are not counted yet."""
        if not self.audit.has_own_records:
            return self.audit.loaded_study.loaded_at, False
        kept = Snapshot.objects.of(self.audit).defer("funnel_file").first()
        return (kept.computed_at, kept.stale) if kept else (None, False)

    @property
    @abstractmethod
    def exist(self) -> bool:
        """Whether anything has been judged, or labelled for this reader."""

    @property
    @abstractmethod
    def headline(self) -> list[str]: ...

    @property
    def scope(self) -> dict[str, Any]:
        """The `wave` and `entity` that the figures are of. A population's pool the waves."""
        return {}

    @abstractmethod
    def table(self, name: str) -> Table:
        """One of `TABLES`: what a chart draws, in codes and English."""

    def read(self, name: str, wave: int = 0, key: str = "") -> Any:
        file = self.audit.study_source.part(name, wave, key)
        return file and msgspec.json.decode(file)

    def link_to(self, route: str, **fixed: object) -> Link:
        """A loaded study has no answers here."""
        if not self.audit.has_own_records:
            return no_link
        address = reverse(route, args=[self.audit.slug])
        given = {name: value for name, value in fixed.items() if value}
        return lambda **place: f"{address}?{urlencode(place | given)}"


def known(asked: Any, among: Iterable[Any]) -> Any:
    if asked and asked not in among:
        raise Http404
    return asked
