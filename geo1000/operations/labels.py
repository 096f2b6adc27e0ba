"""The part of `geo1000 check` that holds each wave's draw of checks to the ledger."""

from collections.abc import Iterator

import polars as pl

from panels.audits.models import Audit
from panels.core.database.bulk import row_batches
from panels.judging.models import Chance, LabelText
from panels.method.digests import digest
from panels.method.draws.checks import digest_of, draw_checks

BATCH = 5_000
LOTS = {"id": pl.String, "check_chance": pl.Float64, "checked": pl.Boolean}


def labels_and_draws(audit: Audit) -> Iterator[str]:
    if audit.assisted:
        # A second look, since a record and its entry may have come between two reads.
        if unlike := set(_unlike_the_ledger(audit)):
            yield from sorted(unlike.intersection(_unlike_the_ledger(audit)))
        yield from _misdrawn(audit)
        yield from _altered_quotes(audit)


def _unlike_the_ledger(audit: Audit) -> Iterator[str]:
    def logged(kind: str, *names: str) -> set[tuple[str, ...]]:
        entries = audit.ledger.entries.filter(kind=kind).values_list("details", flat=True)
        return {
            tuple(str(one.get(name)) for name in names) for one in entries if isinstance(one, dict)
        }

    secrets = ((one.wave, digest_of(one.secret)) for one in audit.drawsecrets.all())
    for name, stored, recorded in (
        ("secret", secrets, logged("labels.begun", "wave", "secret")),
        (
            "draw",
            audit.draws.values_list("wave", "budget"),
            logged("checks.drawn", "wave", "budget"),
        ),
        ("waiver", audit.waivers.values_list("wave"), logged("labels.waived", "wave")),
    ):
        for wave, *_rest in recorded ^ {tuple(map(str, row)) for row in stored}:
            yield f"The {name} of wave {wave} is missing, or is not the one in the ledger."


def _misdrawn(audit: Audit) -> Iterator[str]:
    for sealed in audit.drawsecrets.order_by("wave"):
        stored = Chance.objects.filter(observation__audit=audit, observation__wave=sealed.wave)
        rows = list(stored.values_list("observation__code", "chance", "checked"))
        lots = pl.DataFrame(rows, LOTS, orient="row").sort("id")
        if not draw_checks(lots, sealed.secret).equals(lots):
            yield f"The checks of wave {sealed.wave} are not those that its secret draws."


def _altered_quotes(audit: Audit) -> Iterator[str]:
    texts = LabelText.objects.filter(label__observation__audit=audit)
    for batch in row_batches(texts, BATCH, "pk", "quote", "gloss", "salt", "label__digest"):
        for key, quote, gloss, salt, sealed in batch:
            if digest({"quote": quote, "gloss": gloss}, salt) != sealed:
                yield f"The quote of the label with id {key} was altered."
