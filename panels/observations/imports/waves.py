"""Which wave each row of a file of observations goes into. It stays there for good."""

from datetime import datetime

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.models import Wave
from panels.fieldwork.capture import CLOCK_ERROR
from panels.observations.imports.base import RecordImport
from panels.tables.columns import ROW
from panels.tables.faults import N_, Phrase

ROWS_NAMED = 10
WAVE, TIME = pl.col("wave"), pl.col("observed_at")


class WaveChoice:
    def __init__(self, run: RecordImport, uploaded_at: datetime) -> None:
        self.run, self.uploaded_at = run, uploaded_at
        self.opened: list[Wave] = []

    @property
    def closed(self) -> pl.Expr:
        return WAVE.is_in([wave.number for wave in self.opened if wave.closed_at])

    def fill(self) -> None:
        """Give each new row its wave, which must have been opened."""
        run = self.run
        self.opened = list(run.audit.wave_set.filter(opened_at__isnull=False))
        if chosen := run.options.get("wave") or self._open_at_upload():
            run.new = run.new.with_columns(WAVE.fill_null(chosen))
        remedy = N_("This row names no wave, and none is open. Choose the wave that it belongs to.")
        run.refuse_new(WAVE.is_null(), "wave", remedy)
        remedy = N_("This wave has not been opened. Open it first, or correct the number.")
        opened = WAVE.is_in([wave.number for wave in self.opened])
        run.refuse_new(~opened, "wave", remedy)
        run.new = run.new.filter(opened)

    def admit(self) -> None:
        run = self.run
        remedy = N_("This time lies in the future. Check the date and its zone.")
        run.refuse_new(timezone.now() + CLOCK_ERROR < TIME, "observed_at", remedy)
        for wave in self.opened:
            if wave.closed_at:
                self._guard_closed(wave)

    def remarks(self) -> list[str]:
        """Work from another tool may predate its wave, so that is named and not refused."""
        remarks = []
        for wave in self.opened:
            assert wave.opened_at
            rows = self.run.new.select(ROW, WAVE, TIME).filter(wave.number == WAVE)
            if rows.height:
                sentence = _("Rows for wave %(number)s: %(count)s.")
                remarks.append(sentence % {"number": wave.number, "count": intcomma(rows.height)})
            early = rows.filter(wave.opened_at - CLOCK_ERROR > TIME)[ROW]
            if early.len():
                named = ", ".join(map(str, early.head(ROWS_NAMED)))
                named += ", …" if early.len() > ROWS_NAMED else ""
                sentence = _("Of those, observed before it opened: %(count)s (row %(rows)s).")
                remarks.append(sentence % {"count": intcomma(early.len()), "rows": named})
        return remarks

    def _open_at_upload(self) -> int | None:
        """The lead may have opened the next one while the job waited."""
        then = self.run.audit.wave_set.filter(opened_at__lte=self.uploaded_at)
        return (
            then.exclude(closed_at__lte=self.uploaded_at).values_list("number", flat=True).first()
        )

    def _guard_closed(self, wave: Wave) -> None:
        """It takes nothing from after its close, and no later wave takes what lies within it."""
        remedy = N_(
            "This wave has closed. It takes only rows whose observed_at is before its close."
        )
        late = TIME.is_null() | (wave.closed_at < TIME)
        self.run.refuse_new((wave.number == WAVE) & late, "wave", remedy)
        # A date without a time fits both waves on the day when one follows the other.
        assert wave.closed_at
        changeover = wave.closed_at.replace(hour=0, minute=0, second=0, microsecond=0)
        within = TIME.is_between(wave.opened_at, wave.closed_at) & (changeover != TIME)
        remedy = N_(
            "This time lies in wave %(number)s, but the row would go into a later one."
            " Correct its wave or its time."
        )
        said = Phrase(remedy, number=wave.number)
        self.run.refuse_new((wave.number < WAVE) & within, "observed_at", said)
