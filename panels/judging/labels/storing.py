"""Storing labels, from a connection or from a file."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.database.bulk import Among
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation, ObservationText
from panels.judging.models import DrawSecret, Label, LabelText
from panels.judging.queue import READABLE
from panels.judging.verdicts import FAULTY
from panels.method.digests import digest
from panels.method.draws.checks import digest_of
from panels.method.vocabulary import SURVEY_PANELS, Outcome

LONGEST_QUOTE = 2_000


@dataclass(frozen=True)
class NewLabel:
    """Without an `outcome`, it records that the model's reply was of no use."""

    observation: int
    outcome: str = ""
    error: str = ""
    fact: int | None = None
    quote: str = ""
    gloss: str = ""
    answer_language: str = ""
    served_model: str = ""
    levels: str = ""


def labellable(audit: Audit) -> QuerySet[Observation]:
    """People judge every answer of the other panels, and nobody judges an open question."""
    sampled = Q(entity__isnull=False) if audit.is_question_audit else Q(panel__in=SURVEY_PANELS)
    return audit.observations.filter(sampled).exclude(outcome=Outcome.ACCESS_FAILURE)


def unlabelled(audit: Audit, wave: int) -> QuerySet[Observation]:
    """What a model has yet to read. Nothing is, once the wave's checks are drawn."""
    answers = labellable(audit).filter(READABLE, wave=wave, label=None, invalid="")
    return answers.none() if audit.draws.filter(wave=wave).exists() else answers


def require_assisted(audit: Audit) -> None:
    if not audit.assisted:
        raise Refused(_("People judge every answer of this audit, so it takes no labels."))


def lock_labels(audit: Audit, wave: int, *, actor: User | None) -> DrawSecret:
    """Puts labels wholly before the draw, and seals the draw's secret before the first of them."""
    require_assisted(audit)
    secret, new = DrawSecret.objects.select_for_update(no_key=True).get_or_create(
        audit=audit, wave=wave
    )
    if new:
        audit.log("labels.begun", actor=actor, wave=wave, secret=digest_of(secret.secret))
    return secret


def store_labels(audit: Audit, wave: int, labels: Sequence[NewLabel], *, actor: User | None) -> int:
    """Call it last in a transaction. Gives how many were stored.

    A label comes too late for an answer that has one, or was erased, or whose wave is drawn.
    """
    lock_labels(audit, wave, actor=actor)
    if audit.draws.filter(wave=wave).exists():
        return 0
    given = {label.observation: label for label in reversed(labels)}
    waiting = labellable(audit).filter(Among(F("pk"), list(given)), wave=wave, label=None)
    # The lock is the one that an erasure takes.
    keys = list(waiting.select_for_update(no_key=True, of=["self"]).values_list("pk", flat=True))
    answers = ObservationText.objects.filter(Among(F("pk"), keys)).order_by("pk")
    sealed = [_sealed(given[key], answer) for key, answer in answers.values_list("pk", "answer")]
    if sealed:
        Label.objects.bulk_create(label for label, _text in sealed)
        LabelText.objects.bulk_create(text for _label, text in sealed if text)
        # Salted by the secret, or the digest of a single label would give it away.
        salt = audit.drawsecrets.get(wave=wave).secret
        stored = digest([label.checksum for label, _text in sealed], salt)
        audit.log("labels.stored", actor=actor, wave=wave, added=len(sealed), digest=stored)
    return len(sealed)


def _plain(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _sealed(new: NewLabel, answer: str) -> tuple[Label, LabelText | None]:
    """A quote that is not in the answer is dropped, with its gloss."""
    faulty = new.outcome in FAULTY
    quote = _plain(new.quote)[:LONGEST_QUOTE]
    words: dict[str, Any] = {"quote": quote, "gloss": new.gloss.strip()[:LONGEST_QUOTE]}
    is_quoted = faulty and quote and quote in _plain(answer)
    salt = secrets.token_hex(16) if is_quoted else ""
    label = Label(
        observation_id=new.observation,
        outcome=new.outcome,
        error=new.error if faulty else "",
        fact_id=new.fact if faulty else None,
        levels=new.levels if new.outcome else "",
        answer_language=new.answer_language[:35],
        served_model=new.served_model[:100],
        digest=salt and digest(words, salt),
    )
    return label, LabelText(label=label, salt=salt, **words) if salt else None
