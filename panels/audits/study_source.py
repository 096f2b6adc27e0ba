"""Where an audit's study and its stored figures come from. Ask `audit.study_source`.

The setting STUDY_SOURCES names the class for each kind of audit, so that a page at any layer gets
the same figures, though only the layers above can compute them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar

from panels.method.card import is_question_card

if TYPE_CHECKING:
    from panels.audits.models import Audit, DesignVersion
    from panels.method.card import AnyCard, Card
    from panels.method.figures.comparisons import WaveScores
    from panels.method.study import Study


@dataclass(frozen=True)
class Figures:
    """Without a card until the first one is computed."""

    card: "AnyCard | None" = None
    computed_at: datetime | None = None
    stale: bool = False

    @property
    def population_card(self) -> "Card | None":
        return None if self.card is None or is_question_card(self.card) else self.card


@dataclass(frozen=True)
class StudySource(ABC):
    audit: "Audit"
    # Whether the design, the fieldwork and the review happen on this site.
    has_own_records: ClassVar[bool]

    @abstractmethod
    def study(self) -> "Study": ...

    def settled_study(self, last_wave: int | None) -> "tuple[Study, list[DesignVersion]]":
        """For a bundle: the study and its design as they were at one moment."""
        return self.study(), []

    @abstractmethod
    def figures(self) -> Figures: ...

    @abstractmethod
    def part(self, name: str, wave: int = 0, key: str = "") -> bytes | None:
        """What a page of results reads in place of the whole card. See `SnapshotPart`."""

    @abstractmethod
    def wave_scores(self) -> "dict[str, WaveScores]":
        """Empty until two waves have observations."""

    @abstractmethod
    def answer_coverage(self) -> dict[str, Any] | None: ...

    def is_stale(self) -> bool:
        """Whether there are changes that the stored figures do not count yet."""
        return False

    @abstractmethod
    def why_outdated(self, published: Any) -> str:
        """Empty if the source still gives what this `PublishedCard` says."""

    def reported_by(self) -> dict[str, Any] | None:
        """Whose word the study's record is, unless it is this site's."""
        return None

    def original_files(self) -> dict[str, str]:
        """By their name in a full bundle's evidence, the stored files that the study came as."""
        return {}
