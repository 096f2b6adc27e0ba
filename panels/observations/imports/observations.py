"""Which rows of a file of observations an audit takes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from panels.core.database.bulk import look_up
from panels.core.imports.base import Layout
from panels.core.models import Job, Upload
from panels.core.names import country_name, language_name
from panels.countries.frame import current_frame
from panels.fieldwork import personal_details
from panels.fieldwork.models import Assignment, Observation, ObservationText, Participant
from panels.fieldwork.record_rules import OBSERVATION_RULES
from panels.judging.blinding import Visibility
from panels.judging.labels.drawing import undrawn_waves
from panels.judging.record_rules import DRAW_COMES_FIRST, VERDICT_RULES
from panels.method.names import COUNTRY, LANGUAGE
from panels.method.study import level_column
from panels.method.study_format.observations import (
    MOST_WAVES,
    check_observations,
    observation_columns,
)
from panels.method.study_format.registries import country_column, language_column
from panels.method.vocabulary import HOME_PANELS, SURVEY_PANELS, Outcome
from panels.observations.imports.base import BY_AN_AUDITOR, JUDGED, VALID, RecordImport, may_repeat
from panels.observations.imports.drawn_prompts import refuse_undrawn
from panels.observations.imports.levels import follow_levels, gather_levels, with_level_columns
from panels.observations.imports.repeats import (
    lock_answered_slots,
    refuse_captures,
    refuse_copies,
    stored_ids,
)
from panels.observations.imports.storing import store_observations
from panels.observations.imports.waves import WaveChoice
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_, Phrase
from panels.tables.reading import Table

MORE_COLUMNS = (
    Column("wave", parsers.whole_number(1, MOST_WAVES)),  # unlike a study's, without a default
    Column("model_label"),
    Column("plan"),
    Column("links"),
    Column("tags"),
)
OPTIONAL_OUTCOME = Column("outcome", parsers.code(Outcome))
LONGEST = {"id": 100, "participant": 100}
LONGEST_TAG = 50
PLACE = ("panel", "country", "language")
# The mapping form reads any country and language; the audit's own registries are checked after it.
FORM_COLUMNS = {
    column.name: column
    for column in (
        *observation_columns((), ()),
        replace(country_column(()), parser=COUNTRY),
        replace(language_column(()), parser=LANGUAGE),
        OPTIONAL_OUTCOME,
        *MORE_COLUMNS,
    )
}


class ObservationImport(RecordImport):
    columns: ClassVar[Sequence[Column]] = tuple(FORM_COLUMNS.values())
    ledger_kind = "observations.imported"
    fills = (Participant, Observation, ObservationText)
    rules = OBSERVATION_RULES
    unjudged = pl.col("outcome").is_null()
    before_the_freeze = N_(
        "Observed before the freeze, which fails CH07-N07 on the card: %(count)s."
    )

    def __init__(self, upload: Upload, layout: Layout) -> None:
        super().__init__(upload, layout)
        self.waves = WaveChoice(self, upload.created_at)

    def own_columns(self) -> Sequence[Column]:
        return with_level_columns(self.columns, self.audit.rubric, required=False)

    def read_rows(self) -> Table:
        # A file without outcomes must say so, or a column called "verdict" would be lost unseen.
        unjudged = self.layout["mapping"].get("outcome", "") is None
        levels = self.own_columns()[len(self.columns) :]
        return check_observations(
            self.source,
            set(self.audit.country_set.values_list("code", flat=True)),
            set(self.audit.language_set.values_list("tag", flat=True)),
            more=[*MORE_COLUMNS, *levels, *([OPTIONAL_OUTCOME] if unjudged else [])],
            aside="answer",
            **self.layout,
        )

    def read(self) -> Table:
        table = self.read_rows()
        gather_levels(table, self.audit.rubric)
        follow_levels(table, self.audit.rubric)
        self.tidy(table, LONGEST, prefixed=("id", "participant"))
        tag = pl.element().str.replace_all(r"\s+", " ").str.strip_chars().str.normalize("NFC")
        table.rows = table.rows.with_columns(
            links=pl.col("links").str.extract_all(r"\S+"),
            tags=pl.col("tags").str.extract_all(r"\S[^\n]*").list.eval(tag).list.unique(),
        )
        _refuse_malformed(table, self.columns[0].name)
        return table

    def admit(self, visibility: Visibility) -> None:
        self.new = self.table.rows.filter(~pl.col("id").is_in(stored_ids(self, visibility)))
        self.waves.fill()
        self.admit_records()
        self._refuse_second_places()
        refuse_copies(self, self.people)
        refuse_undrawn(self, self.people)
        refuse_captures(self)
        self.queue_or_hold(pl.lit(True), sampled=pl.col("panel").is_in(SURVEY_PANELS))

    def queue_or_hold(self, is_judged: pl.Expr, *, sampled: pl.Expr) -> None:
        """With assisted judging, an answer in the sample waits for its wave's draw of checks."""
        held = sampled & pl.col("wave").is_in(undrawn_waves(self.audit))
        self.refuse_new(JUDGED & held, "outcome", DRAW_COMES_FIRST)
        waits = is_judged & pl.col("outcome").is_null() & ~held
        self.new = self.new.with_columns(awaits_judges=waits)

    def admit_records(self) -> None:
        """What holds for the new rows in both kinds of audit."""
        self.fill_drift()
        # A file may hold no answers at all, where they were judged in another tool.
        for_judges = pl.col("outcome").is_null() & VALID & ("answer" in self.table.headers)
        self.enforce(self.rules, self.new.with_columns(needs_answer=for_judges))
        self.enforce(VERDICT_RULES, self.new.filter(JUDGED))
        failed = (pl.col("outcome") == Outcome.ACCESS_FAILURE) & pl.col("error").is_not_null()
        remedy = N_(
            "The outcome ACCESS_FAILURE means that no answer came, so there is no kind of error."
            " Empty this cell, or change the outcome."
        )
        self.refuse_new(failed, "error", remedy)
        remedy = N_("This row has a level, and so needs the outcome that a judge gave it.")
        self.refuse_new(pl.col("levels").is_not_null() & ~JUDGED, self.columns[0].name, remedy)
        remedy = N_("A verdict is final, so bring its levels with it. Add the column %(column)s.")
        for column in (level_column(one.key) for one in self.audit.rubric):
            if column not in self.table.headers:
                self.refuse_new(JUDGED, "outcome", Phrase(remedy, column=column))
        self.waves.admit()
        self._admit_people()

    def lock(self) -> None:
        super().lock()
        lock_answered_slots(self.people)

    def remarks(self) -> list[str]:
        return self.waves.remarks()

    def notes(self) -> Iterable[tuple[str, int]]:
        unjudged, time = self.unjudged, pl.col("observed_at")
        sentences = {
            _("Not judged yet: %(count)s."): unjudged,
            _("Of those, without an answer that a judge could read: %(count)s."): (
                unjudged & ~pl.col("has_answer")
            ),
            _("Marked invalid: %(count)s."): pl.col("invalid").is_not_null(),
            _(self.before_the_freeze): time < self.audit.frozen_at,
            _("Without a time, so not shown to follow the freeze: %(count)s."): time.is_null(),
            _("For a wave that has closed: %(count)s."): self.waves.closed,
        }
        return [(sentence, self.count(where)) for sentence, where in sentences.items()]

    def lists(self) -> dict[str, list[str]]:
        frame = {(c.country, c.language) for c in current_frame(self.audit) if c.population}
        cells = sorted(self.new.group_by("country", "language").len().iter_rows())
        line = _("%(country)s, %(language)s. Rows: %(count)s")
        outside = [
            line
            % {"country": country_name(code), "language": language_name(tag), "count": intcomma(n)}
            for code, tag, n in cells
            if (code, tag) not in frame
        ]
        return {_("Cells outside the frame, whose rows carry no population weight"): outside}

    def store(self, job: Job) -> dict[str, Any]:
        whole = self.table.whole
        return {
            "digest": store_observations(self.audit, self.new, self.people, self.actor, job, whole),
            "before_freeze": self.count(pl.col("observed_at") < self.audit.frozen_at),
            "into_closed_waves": self.count(self.waves.closed),
        }

    def _admit_people(self) -> None:
        people = self.audit.participants.values_list("pseudonym", "pk", "erased_at")
        known = list(look_up(people, "pseudonym", self.new["participant"]))
        self.people = {name: key for name, key, _erased_at in known}
        erased = [name for name, _key, erased_at in known if erased_at]
        remedy = N_(
            "This participant was erased, so nothing more is stored of them. Remove the row."
        )
        self.refuse_new(pl.col("participant").is_in(erased), "participant", remedy)

    def _refuse_second_places(self) -> None:
        weighted = pl.col("panel").is_in(HOME_PANELS) & VALID & ~BY_AN_AUDITOR
        places = self.new.select("participant", *PLACE, weighted=weighted)
        # Most people have one row and are new, and need not be compared.
        name = pl.col("participant")
        places = places.filter("weighted", may_repeat(name) | name.is_in(list(self.people)))
        places = places.drop("weighted").unique().cast(pl.String)
        held = pl.DataFrame(self._places_held(), places.schema, orient="row")
        everyone = pl.concat([places, held]).unique()["participant"]
        twice = everyone.filter(everyone.is_duplicated()).implode()
        remedy = N_(
            "A person has one weighted place: one panel, country and language (CH07-N21)."
            " Give their other rows the panel SENTINEL, or remove them."
        )
        self.refuse_new(weighted & pl.col("participant").is_in(twice), "participant", remedy)

    def _places_held(self) -> list[tuple[str, ...]]:
        keys = pl.Series(list(self.people.values()), dtype=pl.Int64)
        answered = Observation.objects.filter(panel__in=HOME_PANELS, invalid="")
        assigned = Assignment.objects.filter(weighted=True)
        by_slot = (f"slot__{name}" for name in PLACE)
        return [
            *look_up(answered.values_list("participant__pseudonym", *PLACE), "participant", keys),
            *look_up(assigned.values_list("participant__pseudonym", *by_slot), "participant", keys),
        ]


def _refuse_malformed(table: Table, key: str) -> None:
    """Faults name their rows by the column `key`."""
    half_judged = pl.col("error").is_not_null() | pl.col("drift").is_not_null()
    unread = {fault.row for fault in table.faults if fault.row}
    remedy = N_("This row has an error or a drift, but no outcome. Give all, or none.")
    table.refuse(
        pl.col("outcome").is_null() & half_judged & ~pl.col(ROW).is_in(unread), key, remedy
    )
    named = pl.col("participant").str.contains(personal_details.NOT_A_PSEUDONYM)
    remedy = N_(
        "The cell under %(column)s is kept for good. Use a pseudonym such as P-17, not an e-mail"
        " address, a phone number or a full name."
    )
    table.refuse(named, key, Phrase(remedy, column=table.headers.get("participant", "")))
    remedy = N_(
        "The cell under %(column)s is kept for good. Leave e-mail addresses and phone numbers out."
    )
    reachable = pl.col("id").str.contains(personal_details.CONTACT_DETAILS)
    said = Phrase(remedy, column=table.headers.get("id", "id"))
    table.refuse(reachable & ~named.fill_null(False), key, said)
    remedy = N_("A tag has more than %(limit)s characters. Put one on each line of the cell.")
    long_tag = pl.col("tags").list.eval(pl.element().str.len_chars() > LONGEST_TAG).list.any()
    table.refuse(long_tag, key, Phrase(remedy, limit=LONGEST_TAG))
