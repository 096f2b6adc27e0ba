"""A table's rows against the stored facts: a draft's are edited, and frozen ones added to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.facts.rows import Row, refuse, refuse_invalid
from panels.audits.facts.series import Series, wording_of
from panels.audits.models import Audit, ReferenceFact
from panels.audits.models.fact import ONE_DAY
from panels.core.imports.base import Report
from panels.tables.faults import N_, Phrase
from panels.tables.reading import Table
from panels.tables.spelling import normalize

MOST_LISTED = 200
DIFFERS = N_(
    "This fact is frozen with another value here. If it was wrong, copy its statement into a"
    " column named corrects."
)
NO_SUCCESSOR = N_(
    "A frozen fact ends only where its successor begins. Add a row that is valid from the next"
    " day, for the same entity and questions."
)


@dataclass
class FactTable:
    """Only a draft's facts are `changed`. `missing` are standing facts that the table lacks."""

    new: list[ReferenceFact] = field(default_factory=list)
    changed: list[ReferenceFact] = field(default_factory=list)
    missing: list[ReferenceFact] = field(default_factory=list)

    def report(self) -> Report:
        kinds = {
            _("New facts"): [f for f in self.new if not (f.supersedes_id or f.series_id)],
            _("Facts that changed"): self.changed
            + [f for f in self.new if f.series_id and not f.supersedes_id],
            _("Corrections of wrong facts"): [f for f in self.new if f.supersedes_id],
        }
        counts = [f"{kind}: {len(facts)}." for kind, facts in kinds.items() if facts]
        return Report(
            " ".join(counts) or _("The audit has all of these facts already."),
            {
                kind: list(map(str, some))
                for kind, some in kinds.items()
                if len(some) <= MOST_LISTED
            },
        )


def _said(statement: str) -> str:
    return " ".join(normalize("NFC", statement).split())


def _keys(fact: ReferenceFact) -> Iterator[tuple[object, ...]]:
    """Two facts that share a key are the same fact."""
    same = (_said(fact.statement), fact.entity_id, fact.country, fact.language, fact.valid_from)
    return ((*same, question) for question in fact.questions or [None])


def refuse_repeats(table: Table, rows: list[Row]) -> None:
    seen: dict[object, int] = {}
    for row in rows:
        first = min(seen.setdefault(key, row.number) for key in _keys(row.fact))
        if first != row.number:
            remedy = N_("This is already in row %(row)s. Correct or remove one of the two.")
            refuse(table, row, "fact", Phrase(remedy, row=first))


class Comparison:
    def __init__(self, audit: Audit, table: Table) -> None:
        self.table, self.found = table, FactTable()
        self.stored = list(ReferenceFact.objects.filter(audit=audit).with_periods())
        wrong = {fact.supersedes_id for fact in self.stored}
        self.standing = {fact.pk: fact for fact in self.stored if fact.pk not in wrong}
        # A wrong fact is known too, or a table that still lists it would bring it back.
        in_order = (*self.stored, *self.standing.values())
        self.known = {key: fact for fact in in_order for key in _keys(fact)}
        self.listed: set[int] = set()
        self.entities = list(audit.entities.values_list("pk", flat=True))

    def settle_entity(self, fact: ReferenceFact) -> None:
        """A row without one is about the only entity, and stays so when a rival is added."""
        if fact.entity_id or not self.entities or self.twins(fact):
            return
        fact.entity_id = self.entities[0]
        if len(self.entities) > 1 and not self.twins(fact):
            fact.entity_id = None

    def twins(self, fact: ReferenceFact) -> list[ReferenceFact]:
        return list(dict.fromkeys(filter(None, map(self.known.get, _keys(fact)))))

    def take(self, row: Row) -> None:
        raise NotImplementedError

    def finish(self) -> FactTable:
        self.found.missing = [f for key, f in self.standing.items() if key not in self.listed]
        return self.found


class Editing(Comparison):
    def take(self, row: Row) -> None:
        if row.corrects:
            remedy = N_("Before the freeze, change the wrong fact itself, and leave this empty.")
            refuse(self.table, row, "corrects", remedy)
        twin = next((one for one in self.twins(row.fact) if one.pk not in self.listed), None)
        if twin is None:
            self.found.new.append(row.fact)
            return
        self.listed.add(twin.pk)
        before = wording_of(twin)
        for name in self.table.headers.keys() & {"source", "as_of", "valid_until", "questions"}:
            setattr(twin, name, getattr(row.fact, name))
        if wording_of(twin) != before:
            self.found.changed.append(twin)


class Amending(Comparison):
    def __init__(self, audit: Audit, table: Table) -> None:
        super().__init__(audit, table)
        self.series = Series(self.standing.values())
        self.by_statement = defaultdict(list)
        for fact in self.standing.values():
            self.by_statement[_said(fact.statement)].append(fact)
        self.ended: list[tuple[Row, ReferenceFact]] = []
        self.beginning: dict[object, list[Row]] = defaultdict(list)

    def take(self, row: Row) -> None:
        fact, twins = row.fact, self.twins(row.fact)
        standing = [twin for twin in twins if twin.pk in self.standing]
        if row.corrects and not any(self._is_made(row, twin) for twin in twins):
            self._correct(row)
            return
        for twin in standing:
            self.listed.add(twin.pk)
            self._compare(row, twin)
        covered = {question for twin in twins for question in twin.questions}
        if further := [question for question in fact.questions if question not in covered]:
            fact.questions = further
        if further or not twins:
            self.found.new.append(fact)
            self.beginning[row.entity, fact.scope[1:], fact.valid_from].append(row)

    def finish(self) -> FactTable:
        for row, twin in self.ended:
            assert row.fact.valid_until
            successors = self.beginning[row.entity, twin.scope[1:], row.fact.valid_until + ONE_DAY]
            if not successors:
                refuse(self.table, row, "valid_until", NO_SUCCESSOR)
                continue
            successor = successors.pop(0).fact
            successor.entity_id = twin.entity_id
            try:
                self.series.follow(twin.pk, successor)
            except ValidationError as error:
                refuse_invalid(self.table, row, error)
        return super().finish()

    def _is_made(self, row: Row, twin: ReferenceFact) -> bool:
        """An earlier import made this correction. It may have ended or been corrected since."""
        if not twin.supersedes_id:
            return False
        if twin.pk not in self.standing:
            return not self.by_statement[_said(row.corrects or "")]
        same_statement = _said(row.corrects or "") == _said(twin.statement)
        return not same_statement or wording_of(twin) == wording_of(row.fact)

    def _compare(self, row: Row, twin: ReferenceFact) -> None:
        for name in ("source", "as_of"):
            given, stored = (_said(str(getattr(one, name) or "")) for one in (row.fact, twin))
            if given not in ("", stored):
                refuse(self.table, row, name, DIFFERS)
        until = row.fact.valid_until
        if "valid_until" not in self.table.headers or until in (twin.valid_until, twin.last_day):
            return
        if until and until < (twin.last_day or date.max):
            self.ended.append((row, twin))
        else:
            refuse(self.table, row, "valid_until", DIFFERS)

    def _correct(self, row: Row) -> None:
        fact, wrong = row.fact, self.by_statement[_said(row.corrects or "")]
        wrong = [one for one in wrong if one.scope == fact.scope] or wrong
        wrong = [one for one in wrong if one.valid_from == fact.valid_from] or wrong
        if len(wrong) != 1:
            remedy = N_(
                "Copy the statement of one fact that is in force. Where several have it, give that"
                " one's entity and questions too."
            )
            refuse(self.table, row, "corrects", remedy)
            return
        fact.entity_id = row.entity or wrong[0].entity_id
        try:
            self.series.correct(wrong[0].pk, fact)
        except ValidationError as error:
            refuse_invalid(self.table, row, error)
        self.listed.add(wrong[0].pk)
        self.found.new.append(fact)
