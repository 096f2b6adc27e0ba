from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django_stubs_ext import StrOrPromise

from panels.audits.in_audit import InAudit
from panels.audits.permissions import Permission
from panels.core.codes import choices
from panels.fieldwork.models import Evidence
from panels.judging.blinding import Visibility
from panels.method.vocabulary import Drift, ErrorKind, Invalidity, Outcome, Panel
from panels.observations.words import WORDS

MEANINGS = {
    "panel": dict(choices(Panel)),
    "outcome": dict(choices(Outcome)),
    "error": dict(choices(ErrorKind)),
    "drift": dict(choices(Drift)),
    "invalid": dict(choices(Invalidity)),
}


class Blinded(InAudit):
    """Pages and endpoints read observations through `visibility` alone."""

    permission = Permission.READ_FIELDWORK

    @cached_property
    def visibility(self) -> Visibility:
        return Visibility(self.actor, self.audit)

    @property
    def words(self) -> Mapping[str, StrOrPromise]:
        return WORDS[self.audit.study_kind]

    def evidence_file(self, key: int, digest: str) -> FileResponse:
        observation = get_object_or_404(self.visibility.observations, pk=key)
        link: Evidence = get_object_or_404(observation.evidence, digest=digest)
        return FileResponse(
            default_storage.open(link.path),
            content_type=link.media_type,
            filename=f"{link.digest[:12]}.{link.media_type.removeprefix('image/')}",
            headers={
                "Content-Security-Policy": "default-src 'none'; sandbox",
                "Cross-Origin-Resource-Policy": "same-origin",
            },
        )


def in_words(row: Mapping[str, Any]) -> dict[str, Any]:
    words = {name: meanings.get(row.get(name, "")) for name, meanings in MEANINGS.items()}
    return {**row, "words": words}
