"""Each wave's answers as a table of codes, from which findings and sources are counted.

The snapshot keeps a table for each wave, with verdicts and with the labels of settled waves. Labels
that a reader has opened are laid over it for that reader alone.
"""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from io import BytesIO
from typing import Self

import polars as pl
from django.db.models import QuerySet

from languages.findings.answers import NO_FACT, cited_answers
from panels.audits.models import Audit, Snapshot, SnapshotPart
from panels.core.database.bulk import select_frame
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.blinding import readable_answers, settled_waves, visible_labels
from panels.judging.labels.study import settled_labels
from panels.judging.models import Label
from panels.method.study import QUESTION_OBSERVATIONS, Study
from panels.method.vocabulary import SCORED, Outcome
from panels.tables.spelling import as_name

PART = "judged answers"
PLACE = ["product", "country", "language", "question"]
# An absent entity or fact is 0, and an absent part of a place is empty.
ANSWERS = pl.Schema(
    {
        "id": pl.String(),
        **dict.fromkeys(("wave", "entity", "fact", "label_fact"), pl.Int64()),
        **dict.fromkeys(PLACE, pl.Categorical()),
        **dict.fromkeys(("verdict", "label"), pl.Enum(Outcome)),
        **dict.fromkeys(("unjudged", "identical"), pl.Boolean()),
    }
)


def judged_answers(audit: Audit, study: Study) -> pl.DataFrame:
    """An answer that is invalid, missing or Unknown has neither verdict nor label."""
    rows = pl.concat([study.observations, QUESTION_OBSERVATIONS.to_frame()], how="diagonal")
    rows = _of_questions(audit, rows) if audit.is_question_audit else _of_people(audit, study, rows)
    judged = pl.col("language").is_in([tag for tag, one in study.languages.items() if one.judged])
    valid = pl.col("invalid").is_null() & ~pl.col("missing").fill_null(False)
    cited = select_frame(cited_answers(audit, fact__isnull=False), {"id": "code", "fact": "fact"})
    answers = (
        rows.filter(judged | audit.assisted)
        .join(cited.cast({"fact": pl.Int64}), on="id", how="left", maintain_order="left")
        .with_columns(
            pl.col(PLACE).fill_null(""),
            pl.col("fact").fill_null(NO_FACT),
            pl.col("identical").fill_null(False),
            verdict=pl.when(valid, pl.col("outcome").is_in(SCORED)).then("outcome"),
            label=pl.when(valid, pl.col("model_outcome").is_in(SCORED)).then("model_outcome"),
            label_fact=NO_FACT,
            unjudged=valid & judged & pl.col("outcome").is_null(),
        )
        .select(ANSWERS.names())
        .cast(ANSWERS)
    )
    if audit.assisted:
        return _with_labels(answers, settled_labels(audit).filter(fact__isnull=False))
    return answers


def _of_questions(audit: Audit, rows: pl.DataFrame) -> pl.DataFrame:
    entities = {as_name(one.name): one.pk for one in audit.entities.all()}
    countries = dict(audit.language_set.values_list("tag", "country"))
    entity, language = (pl.col(name).cast(pl.String) for name in ("entity", "language"))
    return rows.with_columns(
        entity=entity.replace_strict(entities, return_dtype=pl.Int64),
        country=language.replace(countries),
    )


def _of_people(audit: Audit, study: Study, rows: pl.DataFrame) -> pl.DataFrame:
    eligible = [code for code, country in study.countries.items() if country.eligible]
    rows = rows.filter(pl.col("country").is_in(eligible)).with_columns(entity=0)
    if "question" in study.observations:
        return rows
    # A study of method 1 knows no question.
    names = {str(one.pk): as_name(one.name) for one in audit.prompt_set.all()}
    if len(names) == 1:
        return rows.with_columns(question=pl.lit(min(names.values()), pl.Categorical))
    asked = select_frame(audit.observations.all(), {"id": "code", "question": "prompt"})
    named = asked.with_columns(pl.col("question").replace(names))
    return rows.drop("question").join(named, on="id", how="left", maintain_order="left")


def _with_labels(answers: pl.DataFrame, labels: QuerySet[Label]) -> pl.DataFrame:
    usable = labels.filter(outcome__in=SCORED, observation__invalid="")
    fields = {"id": "observation__code", "label": "outcome", "label_fact": "fact"}
    given = select_frame(usable, fields).cast({name: ANSWERS[name] for name in fields})
    return answers.update(given, on="id")


def packed(rows: pl.DataFrame) -> bytes:
    rows.write_parquet(file := BytesIO())
    return file.getvalue()


def unpacked(audit: Audit, part: str, wave: int, columns: pl.Schema) -> pl.DataFrame:
    file = SnapshotPart.objects.file(audit, part, wave)
    return pl.read_parquet(file) if file else columns.to_frame()


@dataclass(frozen=True)
class Sight:
    """What one reader sees of an audit. Two are equal if they give the same counts."""

    audit: Audit
    settled: tuple[int, ...]  # the waves whose checks are done
    opened: tuple[tuple[int, str], ...]  # the waves and languages of unsettled labels
    reader: User | None = field(compare=False)

    @classmethod
    def of(cls, audit: Audit, reader: User | None = None) -> Self:
        settled = tuple(settled_waves(audit)) if audit.assisted else ()
        if not (reader and audit.assisted):
            return cls(audit, settled, (), reader)
        read = audit.labelreadings.filter(reader=reader).exclude(wave__in=settled)
        places = tuple(read.order_by("wave", "language").values_list("wave", "language"))
        may_read = places and not visible_labels(reader, audit).query.is_empty()
        return cls(audit, settled, places if may_read else (), reader)

    @cached_property
    def readable(self) -> QuerySet[Observation]:
        if self.reader:
            return readable_answers(self.reader, self.audit)
        return Observation.objects.none()

    @cached_property
    def labels(self) -> QuerySet[Label]:
        if not self.audit.assisted:
            return Label.objects.none()
        return (
            visible_labels(self.reader, self.audit) if self.reader else settled_labels(self.audit)
        )

    @cached_property
    def waves(self) -> list[int]:
        """Those that have opened."""
        waves = self.audit.wave_set.filter(opened_at__isnull=False)
        return list(waves.values_list("number", flat=True))

    @cached_property
    def as_of(self) -> datetime | None:
        """Unchecked labels may not be stored, so their counts stay in memory until this moves."""
        snapshot = Snapshot.objects.filter(audit=self.audit)
        return snapshot.values_list("computed_at", flat=True).first()

    def answers(self, wave: int) -> pl.DataFrame:
        if wave in dict(self.opened):
            return _with_opened_labels(self, wave, self.as_of)
        return unpacked(self.audit, PART, wave, ANSWERS)

    @cached_property
    def unopened_wave(self) -> int | None:
        """The latest wave with labels, if they are closed to the reader in any language."""
        labelled = self.audit.drawsecrets.order_by("wave").last() if self.audit.assisted else None
        if not labelled or labelled.wave in self.settled:
            return None
        asked = self.audit.language_set.filter(from_wave__lte=labelled.wave)
        places = {(labelled.wave, tag) for tag in asked.values_list("tag", flat=True)}
        return None if places.issubset(self.opened) else labelled.wave


@lru_cache(maxsize=16)
def _with_opened_labels(sight: Sight, wave: int, _as_of: datetime | None) -> pl.DataFrame:
    stored = unpacked(sight.audit, PART, wave, ANSWERS)
    return _with_labels(stored, sight.labels.filter(observation__wave=wave))
