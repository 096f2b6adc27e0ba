"""Importing the contact details of people who have a pseudonym, as in the file of links."""

from typing import Any

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.imports import AuditImport
from panels.audits.permissions import Permission, require
from panels.core.database.bulk import Among, insert_rows, look_up
from panels.core.imports.base import Report
from panels.core.models import Job
from panels.fieldwork.models import Contact
from panels.fieldwork.models.participant import LONGEST_CONTACT
from panels.fieldwork.personal_details import NOT_A_PSEUDONYM
from panels.tables.columns import Column
from panels.tables.faults import N_, Phrase
from panels.tables.parsers import NAME
from panels.tables.reading import check_table
from panels.tables.spelling import fold

WHO, DETAILS = pl.col("participant"), pl.col("contact")
# What a spreadsheet makes of a phone number: 9.0555E+11, 905550100000.0, -475 or an error.
CALCULATED = r"(?i)^(\d([.,]\d+)?e\+\d+|\d+[.,]0|-\d+|#[\w/]+[!?]|#N/A|#YOK|Err:\d+)$"
PLACEHOLDER = r"(?i)^(\W+|n/?a|nan|null|none|yok)$"


class ContactImport(AuditImport):
    """A fault names its row by the pseudonym, so that no contact details are left in a job."""

    columns = (
        Column("participant", required=True, aliases=("pseudonym",)),
        Column(
            "contact", NAME, required=True, may_be_empty=True, aliases=("contact details", "email")
        ),
    )

    def check(self) -> Report:
        self.table = check_table(self.source, self.columns, **self.layout)
        given = self.table.rows.drop_nulls(["participant", "contact"])
        self.given = given.with_columns(folded=DETAILS.map_elements(fold, pl.String))
        self._admit()
        summary = _("Contact details to add: %(added)s. To replace: %(replaced)s.")
        return Report(summary % {name: intcomma(count) for name, count in self._counts.items()})

    def apply(self, job: Job) -> dict[str, Any]:
        policies.lock(self.audit)  # against an erasure, and against naming a slot's people
        self._admit()
        if self.new.height:
            replaced = self.new.drop_nulls("stored")["key"].to_list()
            Contact.objects.filter(Among(F("participant"), replaced)).delete()
            rows = self.new.select("key", "contact", "folded").iter_rows()
            insert_rows(Contact, ["participant", "details", "folded"], rows)
            self.audit.log("contacts.imported", actor=self.actor, **self._counts)
        url = reverse("fieldwork:links", args=[self.audit.slug])
        return {**self._counts, "message": _("The contact details are saved."), "url": url}

    def _admit(self) -> None:
        require(self.actor, Permission.MANAGE, self.audit)
        policies.require_frozen(self.audit)
        joined = self.given.join(self._people(), on="participant", how="left")
        # Where the columns are swapped, the pseudonym's cell holds the contact details.
        shown = pl.when(~WHO.str.contains(NOT_A_PSEUDONYM)).then(WHO)
        self.table.rows = joined.with_columns(participant=shown)
        unknown = N_("Nobody has this pseudonym. Make the links first.")
        self.table.refuse(pl.col("key").is_null(), "participant", unknown)
        self.table.rows = joined.drop_nulls("key")
        erased = N_(
            "This participant was erased, so nothing more is stored of them. Remove the row."
        )
        twice = N_(
            "Someone else has the same contact details, and a person counts once (CH07-N21)."
        )
        too_long = N_("Contact details have at most %(limit)s characters, and no null character.")
        calculated = N_(
            "A spreadsheet took these contact details for a number or a formula. Format the "
            "column as text, and enter them again."
        )
        placeholder = N_("These are not contact details. If there are none, leave the cell empty.")
        for where, remedy in [
            (pl.col("erased"), erased),
            (DETAILS.str.contains(CALCULATED), calculated),
            (DETAILS.str.contains(PLACEHOLDER), placeholder),
            (
                (DETAILS.str.len_chars() > LONGEST_CONTACT) | DETAILS.str.contains("\0"),
                Phrase(too_long, limit=LONGEST_CONTACT),
            ),
            (
                pl.col("folded").n_unique().over(WHO) > 1,
                N_("Another row gives this participant other contact details."),
            ),
            (WHO.n_unique().over("folded") > 1, twice),
            (pl.col("folded").is_in(self._held_by_others()), twice),
        ]:
            self.table.refuse(where, "participant", remedy)
        rows = self.table.accepted().unique("participant", keep="first", maintain_order=True)
        self.new = rows.filter(DETAILS.ne_missing(pl.col("stored")))

    def _people(self) -> pl.DataFrame:
        people = self.audit.participants.annotate(erased=Q(erased_at__isnull=False))
        rows = people.values_list("pseudonym", "pk", "erased", "contact__details")
        schema = {"participant": str, "key": int, "erased": bool, "stored": str}
        found = list(look_up(rows, "pseudonym", self.given["participant"]))
        return pl.DataFrame(found, schema, orient="row")

    def _held_by_others(self) -> list[str]:
        """Those whom the file names give theirs up, so two people can swap."""
        held = Contact.objects.values_list("folded", "participant__audit", "participant__pseudonym")
        named = set(self.given["participant"])
        return [
            folded
            for folded, audit, name in look_up(held, "folded", self.given["folded"])
            if audit == self.audit.pk and name not in named
        ]

    @property
    def _counts(self) -> dict[str, int]:
        added = self.new["stored"].null_count()
        return {"added": added, "replaced": self.new.height - added}
