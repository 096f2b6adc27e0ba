"""Which answer cites which page.

A link can be erased with its answer, so the snapshot keeps only a number for it. Its address is
read from an answer that cites it.
"""

from typing import NamedTuple

import polars as pl
from django.db.models import F, TextField
from django.db.models.functions import Cast
from django.urls import reverse

from languages.findings.frames import unpacked
from panels.audits.models import Audit, Entity
from panels.core.database.bulk import Among, select_frame
from panels.method.links import Address, address_of, domain_of, number_of, owner_of
from panels.method.vocabulary import Code, Outcome
from panels.tables.faults import N_

PART = "citations"
NUMBERS = pl.Schema(dict.fromkeys(("page", "domain", "owner"), pl.Int64()))
# One row for each answer and page. `position` is that of the link among the answer's.
CITATIONS = pl.Schema(
    {
        **dict.fromkeys(("id", "product", "language"), pl.String()),
        **dict.fromkeys(("entity", "position"), pl.Int64()),
        **NUMBERS,
    }
)
# What `sources_of` needs of a group of citations.
EXAMPLE = pl.col("id", "position", "owner").first()


class Kind(Code):
    OWN = "OWN", N_("Own site")
    RIVAL = "RIVAL", N_("A rival’s site")
    OTHER = "OTHER", N_("Other site")


class Source(NamedTuple):
    address: Address
    entity: Entity | None  # whose domain it is in
    slug: str

    @property
    def kind(self) -> Kind:
        return kind_of(self.entity)

    @property
    def shown(self) -> str:
        return self.address.link or self.address.page

    @property
    def page_id(self) -> int:
        return number_of(self.address.page)

    @property
    def domain_id(self) -> int:
        return number_of(self.address.domain)

    @property
    def page_url(self) -> str:
        return reverse("languages:source", args=[self.slug, self.page_id])


def kind_of(owner: Entity | None) -> Kind:
    if not owner:
        return Kind.OTHER
    return Kind.RIVAL if owner.role == Entity.Role.RIVAL else Kind.OWN


def citations_in(audit: Audit, wave: int) -> pl.DataFrame:
    return unpacked(audit, PART, wave, CITATIONS)


def sources_of(audit: Audit, rows: pl.DataFrame) -> list[Source | None]:
    """For rows with an `EXAMPLE`. One is None if that answer was erased since it was counted."""
    answers = audit.observations.filter(Among(F("code"), rows["id"].unique().to_list()))
    links = dict(answers.values_list("code", "text__links"))
    entities = audit.entities.in_bulk()
    return [
        Source(address_of(links[code][position]), entities.get(owner), audit.slug)
        if links.get(code)
        else None
        for code, position, owner in rows.select("id", "position", "owner").rows()
    ]


def read_citations(audit: Audit, wave: int) -> pl.DataFrame:
    answers = audit.observations.filter(wave=wave, invalid="")
    citing = (
        answers.exclude(outcome=Outcome.ACCESS_FAILURE)
        .annotate(cited=Cast("text__links", TextField()))
        .filter(text__isnull=False)
        .exclude(cited="[]")
    )
    fields = {"id": "code", "product": "product__name", "link": "cited"}
    rows = (
        select_frame(citing, fields | {"language": "language", "entity": "entity"})
        .with_columns(pl.col("link").str.json_decode(pl.List(pl.String)))
        .with_columns(position=pl.int_ranges(pl.col("link").list.len()))
        .explode("link", "position")
        .filter(pl.col("link").str.strip_chars() != "")
    )
    owners = {domain_of(name): one.pk for one in audit.entities.all() for name in one.domains}
    links = rows["link"].unique()
    numbers = [
        (number_of(one.page), number_of(one.domain), owner_of(one.domain, owners) or 0)
        for one in map(address_of, links)
    ]
    pages = pl.DataFrame(numbers, NUMBERS, orient="row").with_columns(links)
    cited = rows.join(pages, on="link").select(CITATIONS.names()).cast(CITATIONS)
    return cited.sort("id", "position").unique(["id", "page"], keep="first", maintain_order=True)
