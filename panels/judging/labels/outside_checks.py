"""A wave's waiting checks as a table for outside judges: what the queue shows, and no label."""

from collections.abc import Iterator
from uuid import uuid4

from django.http import Http404, StreamingHttpResponse

from panels.audits.models import Audit
from panels.core.downloads import table_download
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.blinding import visible_observations
from panels.judging.disguises import disguise_of
from panels.judging.queue import READABLE
from panels.judging.sheet import sheet_for
from panels.method.study import level_column

PREFIX = "check-"
SHOWN = ("observation", "entity", "language", "question", "answer", "links", "facts")
TO_FILL_IN = ("judge", "outcome", "error", "drift", "claim", "note")


def blind_id(digest: str) -> str:
    """An answer's own id may name its product. Its salted digest tells nothing."""
    return PREFIX + digest[:20]


def ids_behind(audit: Audit) -> dict[str, str]:
    """For the import of ratings: by blind id, each answer's own."""
    return {
        blind_id(digest): code for digest, code in audit.observations.values_list("digest", "code")
    }


def checks_download(
    audit: Audit, wave: int, extension: str, *, actor: User
) -> StreamingHttpResponse:
    if not audit.draws.filter(wave=wave).exists():
        raise Http404
    waiting = visible_observations(actor, audit).filter(READABLE, wave=wave, awaits_judges=True)
    rows = _rows(audit, list(waiting.order_by("language", "digest")))
    name = f"{audit.code_name}-wave-{wave}-checks"
    return table_download(name, extension, (*SHOWN, *_to_fill_in(audit)), rows)


def _to_fill_in(audit: Audit) -> list[str]:
    return [*TO_FILL_IN, *(level_column(one.key) for one in audit.rubric)]


def _rows(audit: Audit, answers: list[Observation]) -> Iterator[list[str]]:
    disguise = disguise_of(audit)
    for answer in answers:
        sheet = sheet_for(answer, disguise, uuid4())
        yield [
            *(blind_id(answer.digest), sheet.entity, sheet.language, sheet.prompt, sheet.answer),
            "\n".join(sheet.links),
            "\n".join(fact.statement for fact in sheet.facts),
            *[""] * len(_to_fill_in(audit)),
        ]
