"""The site that the access tests crawl, which has a record for every route, grown to a shape."""

import json
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import count, islice, product
from operator import add
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
from django.conf import settings
from django.db import connection
from django.db.models import Max
from django.test import override_settings

from benchmarks.answers import RARE_WORD, judged_answers
from benchmarks.preparing.filling import BATCH, add_answers, analyze, unguarded
from benchmarks.studies import COUNTRIES, OTHER_OUTCOMES
from benchmarks.sweep.shapes import Shape
from geo1000.demo.design import SLUG
from geo1000.demo.script import SMALL
from geo1000.results.recompute import recompute
from panels.audits.design.versions import Amendment, amending, store_first_version
from panels.audits.models import (
    Audit,
    DesignVersion,
    Language,
    Membership,
    Prompt,
    PromptText,
    Role,
)
from panels.core.database.bulk import insert_rows
from panels.core.models import Ledger, LedgerEntry, User
from panels.countries.models import Cell
from panels.fieldwork.models import Assignment, Slot
from panels.judging.models import Declaration, Proficiency
from panels.method.cldr import languages_by_speakers
from panels.method.digests import link_hash
from panels.method.vocabulary import ELIGIBLE
from tests.factories import make_frozen
from tests.system.access.world import World

WORLD_FILE = settings.DATA_DIR / "world.json"
OWN = SMALL.languages
LANGUAGES_IN_A_COUNTRY = 50
# The demo has two closed waves. In the third, which is open, the answers await judges.
WAVES = {1: 0.49, 2: 0.49, 3: 0.02}
LARGEST_WAVE = 100_000


@override_settings(CONNECTION_TARGETS=["127.0.0.1"])  # as in the tests, which play the provider
def grown_site(*sizes: int) -> None:
    shape = Shape(*sizes)

    def store_wider_design(audit: Audit, *, actor: User) -> DesignVersion:
        if audit.slug == SLUG:
            widen(audit, shape)
        return store_first_version(audit, actor=actor)

    # After the draw, so that the demo's story holds; before the digest, so that its cards verify.
    with patch("geo1000.lifecycle.freezing.actions.store_first_version", store_wider_design):
        world = World()
    grow(world, shape)
    analyze()
    recompute(world.audit)
    users = {name: visitor.user.pk for name, visitor in world.callers.items() if visitor.user}
    known = {"ids": world.ids, "admin_records": world.admin_records, "users": users}
    WORLD_FILE.write_text(json.dumps(known, default=str))


@unguarded()
def widen(audit: Audit, shape: Shape) -> None:
    """Adds languages, and cells for them in the countries that the demo leaves out."""
    random = np.random.default_rng(1)
    tags = [tag for tag, _ in languages_by_speakers() if tag not in OWN][: shape.languages]
    Language.objects.bulk_create(
        Language(audit=audit, tag=tag, sets=["CORE"], reason="A market") for tag in tags
    )
    _word(audit, [audit.prompt_set.get()], tags)
    for declaration in audit.declarations.all():
        spoken = declaration.languages | dict.fromkeys(tags, Proficiency.HIGH)
        audit.declarations.filter(pk=declaration.pk).update(languages=spoken, blind_to=list(spoken))
    for country in audit.country_set.filter(code__in=COUNTRIES).exclude(status__in=ELIGIBLE):
        spoken = random.choice(tags, min(len(tags), LANGUAGES_IN_A_COUNTRY), replace=False)
        people = {str(tag): int(random.lognormal(13, 0.8)) for tag in spoken}
        Cell.objects.bulk_create(
            Cell(audit=audit, country=country.code, language=tag, population=people[tag])
            for tag in people
        )
        audit.country_set.filter(pk=country.pk).update(
            status="CE-4", population=sum(people.values())
        )


@unguarded()
def grow(world: World, shape: Shape) -> None:
    """Adds audits, prompts and records to a world whose audit is wide already."""
    audit, draft, lead = world.audit, world.draft, world.team.lead
    for number in range(shape.audits):
        _join(make_frozen(lead, name=f"Audit {number}"), world.team.first_judge)
    _add_prompts(draft, shape.prompts)
    people = min(shape.observations // shape.prompts // draft.wave_set.count(), LARGEST_WAVE)
    Audit.objects.filter(pk=draft.pk).update(frame_source="supplied", people_per_wave=people)
    cells = audit.cell_set.exclude(language__in=OWN).values("country", "language", "population")
    # As an amendment, so that the tables still hold what the design says and `check` passes.
    with amending(audit, "Grown", actor=lead) as amendment:
        prompts = _add_prompts(audit, shape.prompts, amendment_id=amendment.id)
        added = audit.prompt_set.filter(pk__in=[prompt.pk for prompt in prompts])
        amendment.stated["prompt"] = list(added.values("id", "name", "position", "asked"))
        for rows in _observations(pl.DataFrame(list(cells)), shape):
            add_answers(audit, rows, lead)
            _add_slots(amendment, rows)
    _lengthen_ledger(audit, shape.observations)


def _join(audit: Audit, judge: User) -> None:
    Membership.objects.create(audit=audit, user=judge, role=Role.JUDGE)
    Declaration.objects.create(audit=audit, judge=judge, languages={"en": Proficiency.HIGH})


def _add_prompts(audit: Audit, last: int, **of_wordings: Any) -> list[Prompt]:
    prompts = Prompt.objects.bulk_create(
        Prompt(audit=audit, name=f"Prompt {n}", position=n) for n in range(2, last + 1)
    )
    _word(audit, prompts, audit.language_set.values_list("tag", flat=True), **of_wordings)
    return prompts


def _word(audit: Audit, prompts: Iterable[Prompt], tags: Iterable[str], **fields: Any) -> None:
    PromptText.objects.bulk_create(
        PromptText(audit=audit, prompt=prompt, language=tag, text=f"{prompt} in {tag}?", **fields)
        for prompt, tag in product(prompts, tags)
    )


def _observations(cells: pl.DataFrame, shape: Shape) -> Iterator[pl.DataFrame]:
    random = np.random.default_rng(1)
    samples = judged_answers(1_000)[1:]
    sentences = pl.Series([sample.answer for sample in samples])
    chances = cells["population"] / cells["population"].sum()
    outcomes = {"PASS": 0.8} | {code: share * 0.2 for code, share in OTHER_OUTCOMES.items()}
    for start in range(0, shape.observations, BATCH):
        size = min(BATCH, shape.observations - start)
        people = cells[random.choice(cells.height, size // shape.prompts, p=chances)].with_columns(
            participant=pl.format("p{}", start + pl.int_range(pl.len())),
            wave=random.choice(list(WAVES), size // shape.prompts, p=list(WAVES.values())),
        )
        number, judged = start + pl.int_range(pl.len()), pl.col("wave") < max(WAVES)
        parts = (
            pl.lit(sentences.gather(random.choice(len(sentences), size)))
            for _ in range(shape.answer_length // 600 + 1)
        )
        drawn = pl.Series(random.choice(list(outcomes), size, p=list(outcomes.values())))
        outcome = pl.when(judged).then(drawn)
        rare = pl.when(number % 1000 == 0).then(pl.lit(RARE_WORD)).otherwise(pl.lit(""))
        yield people[np.arange(size) // shape.prompts].with_columns(
            id=pl.format("o{}", number),
            panel=pl.lit("POPULATION"),
            outcome=outcome,
            error=pl.when(outcome == "ISSUE").then(pl.lit("FACT")),
            drift=pl.when(outcome != "ACCESS_FAILURE").then(pl.lit("MATCHED_LANGUAGE")),
            prompt=pl.lit(samples[0].prompt),
            answer=(pl.format("{} {} ", number, rare) + reduce(add, parts)).str.head(
                shape.answer_length
            ),
        )


def _add_slots(amendment: Amendment, rows: pl.DataFrame) -> None:
    audit = amendment.audit
    columns = ("participant", "wave", "country", "language")
    added = list(audit.observations.order_by("-pk").values_list(*columns)[: rows.height])[::-1]
    waves = dict(audit.wave_set.values_list("number", "pk"))
    people = {person: (waves[wave], *cell) for person, wave, *cell in added}
    last = audit.slots.aggregate(last=Max("number"))["last"]
    insert_rows(
        Slot,
        ["audit", "amendment", "panel", "number", "wave", "country", "language"],
        (
            (audit.pk, amendment.id.hex, "POPULATION", number, *place)
            for number, place in enumerate(people.values(), last + 1)
        ),
    )
    slots = audit.slots.filter(number__gt=last).order_by("number").values_list("pk", flat=True)
    insert_rows(
        Assignment,
        ["slot", "participant", "rank", "weighted"],
        ((slot, person, 0, True) for slot, person in zip(list(slots), people, strict=True)),
    )


def _lengthen_ledger(audit: Audit, entries: int) -> None:
    """One entry over and over, which leaves the chain whole."""
    audit.log("alarms.updated", actor=None, joined=0, lapsed=0, ended=0)
    entry = LedgerEntry.objects.filter(ledger=audit.ledger_id).latest("sequence")
    at = connection.ops.adapt_datetimefield_value(entry.at)
    alike = (audit.ledger_id, at, entry.kind, entry.digest, json.dumps(entry.details), entry.salt)
    head, stamp = entry.hash, entry.stamp

    def chain() -> Iterator[tuple[Any, ...]]:
        nonlocal head
        for sequence in count(entry.sequence + 1):
            head = link_hash(head, sequence, stamp, entry.kind, entry.digest)
            yield *alike, sequence, head

    names = ["ledger", "at", "kind", "digest", "details", "salt", "sequence", "hash"]
    insert_rows(LedgerEntry, names, islice(chain(), entries))
    Ledger.objects.filter(pk=audit.ledger_id).update(length=entry.sequence + entries, head=head)
