"""A kind of work says what to ask and stores the replies. All else is the same for every kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from panels.audits.models import Wave
from panels.collecting.adapters.interface import Reply, Request
from panels.collecting.models import Connection
from panels.fieldwork.models import Observation


class Replied(NamedTuple):
    subject: str
    reply: Reply
    at: datetime


class Work(ABC):
    """For one wave. A subject is a short text by which the work finds a request again.

    `requests`, `store` and `following` run inside a turn, which holds the locks of the collection
    plan and the wave. They must not lock the audit.
    """

    def __init__(self, wave: Wave) -> None:
        self.wave, self.audit = wave, wave.audit

    @abstractmethod
    def connections(self) -> Sequence[Connection]:
        """Each gets a lane."""

    @abstractmethod
    def expected(self, connection: Connection) -> tuple[int, Request]:
        """How many requests are still to come, and one of the usual size."""

    @abstractmethod
    def subjects(self, connection: Connection) -> Iterable[str]:
        """What can be asked when the lane is made."""

    @abstractmethod
    def requests(self, connection: Connection, subjects: Sequence[str]) -> list[Request | None]:
        """None ends a request unsent, as when what it is about has been erased."""

    @abstractmethod
    def store(
        self, connection: Connection, replies: Sequence[Replied]
    ) -> Sequence[Observation | None]:
        """Returns each reply's observation, or None if nothing of the reply may be kept.

        It never gets a subject twice.
        """

    def following(self, answers: Sequence[Observation]) -> Iterable[str]:
        """The subjects that newly collected answers add."""
        return ()

    def is_wanted(self, wave: Wave) -> bool:
        """Of the wave as it is now. Once this is false, what is left ends without a reply."""
        return True

    def conclude(self) -> None:  # noqa: B027
        """Called outside any turn, again and again, whenever the run has nothing to send."""


def work_of(wave: Wave) -> dict[str, Work]:
    return {kind: import_string(path)(wave) for kind, path in settings.WORK.items()}
