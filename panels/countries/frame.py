"""The frame: CLDR's, which follows the registries, until the lead accepts, edits or replaces it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.design import drafts
from panels.audits.design.scope import study_languages
from panels.audits.models import Audit
from panels.core import editing
from panels.core.errors import Conflict, Refused
from panels.core.models import User
from panels.core.names import alphabetical, country_name, language_name
from panels.countries.models import Cell
from panels.countries.registry import study_countries
from panels.method import study
from panels.method.study_format.registries import cldr_frame
from panels.method.vocabulary import FrameSource


def current_frame(audit: Audit) -> list[study.Cell]:
    if audit.frame_source == FrameSource.CLDR and not audit.frozen:
        return cldr_frame(study_countries(audit), study_languages(audit))
    rows = audit.cell_set.exclude(population=0).values_list("country", "language", "population")
    return [study.Cell(*row) for row in rows]


def awaited_cells(audit: Audit, cells: Sequence[study.Cell]) -> list[study.Cell]:
    """CLDR's cells for the countries and main languages that came after the frame's review."""
    if audit.frame_source == FrameSource.CLDR or audit.frozen:
        return []
    countries, languages = study_countries(audit), study_languages(audit)
    reviewed = {cell.country for cell in (*cells, *_left_out(audit))}
    spoken = {cell.language for cell in cells}
    new = {tag for tag, language in languages.items() if language.main} - spoken
    if not new:
        countries = {code: one for code, one in countries.items() if code not in reviewed}
    estimate = cldr_frame(countries, languages) if countries else []
    return [cell for cell in estimate if cell.country not in reviewed or cell.language in new]


def frame_revision(cells: Iterable[study.Cell]) -> int:
    return drafts.revision_of(sorted((c.country, c.language, c.population) for c in cells))


@transaction.atomic
def store_frame(audit: Audit, *, actor: User | None) -> None:
    """Part of the freeze: give the frame rows of its own. An unreviewed frame stays marked so."""
    stored = policies.lock_draft(audit)
    if stored.frame_source == FrameSource.CLDR:
        _store_cells(stored, current_frame(stored), actor)


def accept_frame(audit: Audit, revision: int, *, actor: User) -> None:
    """A frame that was reviewed before takes in the cells that it awaits."""
    with _reviewing(audit, revision, actor) as (stored, cells):
        cells += awaited_cells(stored, cells)
        if not cells:
            raise Refused(_("The frame is empty. Choose eligible countries and languages first."))
        replace_frame(stored, [*_left_out(stored), *cells], FrameSource.SUPPLIED, actor=actor)


def set_cell(audit: Audit, cell: study.Cell, revision: int, *, actor: User) -> None:
    """Add or change a cell. One without people is removed."""
    with _reviewing(audit, revision, actor) as (stored, cells):
        Cell(audit=stored, **_values(cell)).full_clean(validate_constraints=False)
        place = (cell.country, cell.language)
        others = [other for other in cells if (other.country, other.language) != place]
        neighbours = [other for other in others if other.country == cell.country]
        before = sum(one.population for one in cells if (one.country, one.language) == place)
        # Lowering a cell must stay possible where a smaller population has left too little room.
        if cell.population > before and (faults := frame_faults(stored, [*neighbours, cell])):
            raise ValidationError({"population": faults})
        kept = [*_left_out(stored), *others, cell]
        replace_frame(stored, kept, FrameSource.SUPPLIED, actor=actor)


def return_to_cldr(audit: Audit, revision: int, *, actor: User) -> None:
    with _reviewing(audit, revision, actor) as (stored, _cells):
        replace_frame(stored, [], FrameSource.CLDR, actor=actor)


def import_frame(audit: Audit, cells: Sequence[study.Cell], *, actor: User) -> None:
    """Call it while `designing`. The countries that it lacks are left out on purpose."""
    estimate = cldr_frame(study_countries(audit), study_languages(audit))
    nobody = {cell.country: replace(cell, population=0) for cell in estimate}
    replace_frame(audit, [*nobody.values(), *cells], FrameSource.SUPPLIED, actor=actor)


def replace_frame(
    audit: Audit, cells: Sequence[study.Cell], source: FrameSource, *, actor: User
) -> None:
    """Call it while `designing`, with the audit as stored."""
    _store_cells(audit, cells, actor)
    if audit.frame_source != source:
        audit.frame_source = source.value
        editing.save(audit, actor=actor)


def frame_faults(audit: Audit, cells: Iterable[study.Cell]) -> list[str]:
    """What must be mended before the freeze. The registries can change under a reviewed frame."""
    totals: Counter[str] = Counter()
    for cell in cells:
        totals[cell.country] += cell.population
    message = _(
        "The cells of %(country)s add up to %(total)s, more than its eligible population of"
        " %(population)s."
    )
    return [
        message
        % {
            "country": country_name(code),
            "total": intcomma(totals[code]),
            "population": intcomma(population),
        }
        for code, population in audit.country_set.values_list("code", "population")
        if totals[code] > population
    ]


def frame_gaps(audit: Audit, cells: Sequence[study.Cell]) -> dict[str, list[str]]:
    """The names of what is in scope but has no people, and so is missed by the Population Panel."""
    weighted = {code for code, country in study_countries(audit).items() if country.weighted}
    spoken = {cell.language for cell in cells if cell.country in weighted}
    return {
        "countries": sorted(
            map(country_name, weighted - {cell.country for cell in cells}), key=alphabetical
        ),
        "languages": sorted(
            map(language_name, study_languages(audit).keys() - spoken), key=alphabetical
        ),
    }


@contextmanager
def _reviewing(
    audit: Audit, revision: int, actor: User
) -> Iterator[tuple[Audit, list[study.Cell]]]:
    with drafts.designing(audit, "cell", actor=actor) as stored:
        cells = current_frame(stored)
        if revision != frame_revision(cells):
            raise Conflict(frame_revision(cells))
        yield stored, cells


def _left_out(audit: Audit) -> list[study.Cell]:
    """A country that the lead left without people keeps an empty cell, to tell it from new ones."""
    rows = audit.cell_set.filter(population=0).values_list("country", "language", "population")
    return [study.Cell(*row) for row in rows]


def _store_cells(audit: Audit, cells: Sequence[study.Cell], actor: User | None) -> None:
    """Of two cells in one place, the later holds."""
    peopled = {cell.country for cell in cells if cell.population}
    old = {(row.country, row.language): row for row in audit.cell_set.all()}
    new, changed = [], []
    for place, cell in {(cell.country, cell.language): cell for cell in cells}.items():
        if not cell.population and cell.country in peopled:
            continue
        row = old.pop(place, None)
        if row is None:
            new.append(Cell(audit=audit, **_values(cell)))
        elif row.population != cell.population:
            row.population = cell.population
            changed.append(row)
    editing.delete_all(list(old.values()), actor=actor)
    editing.update_all(changed, ["population"], actor=actor)
    editing.create_all(new, actor=actor)


def _values(cell: study.Cell) -> dict[str, str | int]:
    return {"country": cell.country, "language": cell.language, "population": cell.population}
