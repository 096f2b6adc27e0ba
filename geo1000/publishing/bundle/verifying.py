"""Checking a bundle with no database, and no trust in whoever sent it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from itertools import islice, pairwise, zip_longest
from pathlib import Path
from typing import Any

import msgspec

from geo1000.publishing.bundle import layout, report_format, sealed_texts
from geo1000.publishing.bundle.bag import PAYLOAD, Bag, open_bag
from geo1000.publishing.bundle.draws import misdrawn_waves
from geo1000.publishing.bundle.frozen_design import departures, only_adds
from geo1000.publishing.timestamps.rfc3161 import Certificates, stamped_at
from panels.method.card import compute_card
from panels.method.card_format import CARD_FORMAT, Difference, differences, in_format
from panels.method.digests import Link, digest, first_broken
from panels.method.figures.conduct import REPORTED_BY
from panels.method.study import Study
from panels.method.study_format import read_study
from panels.method.study_format.files import HEADER, RECORD
from panels.method.study_format.record import without_repeats
from panels.method.versions import METHODS
from panels.tables.faults import N_, BadInput, Fault, Phrase, quoted
from panels.tables.json_text import decode_json
from panels.tables.source import Source

CARD, LEDGER = PAYLOAD + layout.CARD, PAYLOAD + layout.LEDGER
FROZEN, TEXTS = PAYLOAD + layout.DESIGN.format(1), PAYLOAD + layout.TEXTS
REPORT = PAYLOAD + layout.REPORT
LINE_BYTES = 1_000_000
FAULTS_OF_A_CHECK = 5
NOT_AS_SEALED = N_("This is not the file that the ledger's last entry recorded.")


@dataclass
class Report:
    """Without faults, the bundle is at least self-consistent."""

    faults: list[Fault] = field(default_factory=list)
    fingerprint: str = ""
    seal: layout.Seal | None = None
    fingerprint_matches: bool = False
    card_stamped_at: datetime | None = None
    designs_stamped_at: dict[int, datetime] = field(default_factory=dict)
    texts_checked: int = 0
    # Of a private report only: how many excerpts came with it, and how many it sealed.
    excerpts: tuple[int, int] | None = None
    unchecked_timestamps: int = 0
    unchecked_files: list[str] = field(default_factory=list)


@dataclass
class Chain:
    """What matters of a ledger once its links have been followed."""

    last: Any = None
    designs: list[str] = field(default_factory=list)
    publications: int = 0
    secrets: dict[int, str] = field(default_factory=dict)

    def noting(self, entries: Iterable[Any]) -> Iterator[Link]:
        for entry in entries:
            if "details" in entry or entry["kind"] in layout.DISCLOSED:
                _require_true_details(entry)
            if entry["kind"] in layout.DESIGN_ENTRIES:
                self.designs.append(str(entry["details"]["design"]))
            if entry["kind"] == layout.SECRET_SEALED:
                self.secrets.setdefault(entry["details"]["wave"], entry["details"]["secret"])
            self.publications += entry["kind"] == layout.PUBLISHED
            self.last = entry
            yield entry


def verify(
    place: Path | Source,
    fingerprint: str | None = None,
    authority: Certificates | None = None,
    tokens: Mapping[str, bytes] | None = None,
) -> Report:
    """`tokens` are timestamps that came apart from the bundle, by file name."""
    report = Report()
    try:
        with open_bag(place) as bag:
            report.unchecked_files = list(bag.beside)
            checks = Checks(place, bag, report)
            checks.run(bag.faults, checks.files, checks.statement, checks.figures, checks.design)
            checks.run(
                checks.draws, checks.texts, partial(checks.timestamps, authority, tokens or {})
            )
            checks.run(checks.private_report)
            if fingerprint:
                checks.run(partial(checks.fingerprint, fingerprint))
    except BadInput as error:
        report.faults += error.faults
    report.faults = list(dict.fromkeys(report.faults))
    return report


class Checks:
    def __init__(self, place: Path | Source, bag: Bag, report: Report) -> None:
        self.place, self.bag, self.report = place, bag, report

    def run(self, *checks: Callable[[], Iterator[Fault]]) -> None:
        """One that fails does not stop the next, since together they name the cause."""
        for check in checks:
            try:
                self.report.faults += islice(check(), FAULTS_OF_A_CHECK)
            except BadInput as error:
                self.report.faults += error.faults[:FAULTS_OF_A_CHECK]

    @cached_property
    def chain(self) -> Chain:
        chain = Chain()
        with self.bag.open(LEDGER) as stream, _well_formed(LEDGER):
            lines = iter(partial(stream.readline, LINE_BYTES), b"")
            broken = first_broken(chain.noting(map(json.loads, lines)))
        if broken:
            problem = N_("Entry %(place)s of the ledger was changed, removed or put in later.")
            raise BadInput(Fault(LEDGER, Phrase(problem, place=broken)))
        return chain

    @cached_property
    def seal(self) -> layout.Seal:
        last = self.chain.last
        if not last or last["kind"] not in layout.SEALS:
            raise BadInput(Fault(LEDGER, N_("The ledger does not end with this bundle's entry.")))
        with _well_formed(LEDGER):
            seal = msgspec.convert(last["details"], layout.Seal)
        self.report.seal, self.report.fingerprint = seal, last["hash"]
        return seal

    @cached_property
    def study(self) -> Study:
        self.bag.read(PAYLOAD + HEADER)  # or the reader would take a study from another folder
        return read_study(self.place, admitted=True)

    @cached_property
    def designs(self) -> list[Any]:
        designs: list[Any] = []
        while (name := PAYLOAD + layout.DESIGN.format(len(designs) + 1)) in self.bag.files:
            with _well_formed(name):
                designs.append(self._document(name))
                if not isinstance(designs[-1], dict):
                    raise TypeError
        return designs

    @cached_property
    def last_wave(self) -> int:
        """An export names none: it covers those that had opened."""
        return self.seal["last_wave"] or max(self.study.observations["wave"].unique(), default=0)

    def files(self) -> Iterator[Fault]:
        with _well_formed(PAYLOAD):
            found, sealed = layout.contents_of(self.bag.payload), self.seal
        for name in found["study"] | sealed["study"]:
            if found["study"].get(name) != sealed["study"].get(name):
                yield Fault(PAYLOAD + name, NOT_AS_SEALED)
        if found["card"] != sealed["card"]:
            yield Fault(CARD, NOT_AS_SEALED)
        versions = zip_longest(found["designs"], sealed["designs"], self.chain.designs)
        for number, digests in enumerate(versions, start=1):
            if len(set(digests)) > 1:
                problem = N_("This is not the version of the design that the ledger recorded.")
                yield Fault(PAYLOAD + layout.DESIGN.format(number), problem)
        if found["others"] != sealed["others"]:
            yield Fault(PAYLOAD, N_("A timestamp or a further file was changed, added or removed."))

    def statement(self) -> Iterator[Fault]:
        seal, chain = self.seal, self.chain
        if seal["version"] != (chain.publications if chain.last["kind"] == layout.PUBLISHED else 0):
            yield Fault(LEDGER, N_("The card's version is not the one that the ledger counts."))
        if (seal["loaded"] is None) != bool(chain.designs):
            yield Fault(
                LEDGER, N_("A live audit has a frozen design, and a loaded study has none.")
            )
        if seal["last_wave"] and (self.study.observations["wave"] > seal["last_wave"]).any():
            yield Fault(LEDGER, N_("The study has waves that the card says it does not cover."))
        record = self.study.record
        if record and record.get(REPORTED_BY) != seal["loaded"]:
            yield Fault(PAYLOAD + RECORD, N_("The record does not say whose word it is."))

    def figures(self) -> Iterator[Fault]:
        with _well_formed(CARD):
            card = self._document(CARD)
            method = card["method_version"]
            known = method in METHODS and card["format"] in range(1, CARD_FORMAT + 1)
        if not known:
            problem = N_("Another version of the method made this card. Verify with its release.")
            raise BadInput(Fault(CARD, problem, value=str(method)))
        computed = in_format(compute_card(self.study), card["format"])
        problem = N_("The card's %(place)s is %(found)s, but its study gives %(expected)s.")
        with _well_formed(CARD):
            yield from (_fault(CARD, problem, one) for one in differences(card, computed))

    def design(self) -> Iterator[Fault]:
        for number, pair in enumerate(pairwise(self.designs), start=2):
            with _well_formed(name := PAYLOAD + layout.DESIGN.format(number)):
                if not only_adds(*pair):
                    yield Fault(name, N_("This amendment changes what was frozen."))
        if self.designs:
            study, last_wave = self.study, self.last_wave
            problem = N_("The study's %(place)s is %(found)s, but %(expected)s was frozen.")
            with _well_formed(FROZEN):
                for one in departures(study, self.designs, last_wave):
                    yield _fault(FROZEN, problem, one)

    def draws(self) -> Iterator[Fault]:
        problem = N_("The checks of wave %(number)s are not those that its secret draws.")
        for wave in misdrawn_waves(self.study, self.chain.secrets) if self.designs else ():
            yield Fault(PAYLOAD + RECORD, Phrase(problem, number=wave))

    def texts(self) -> Iterator[Fault]:
        with _well_formed(FROZEN):
            if not (self.designs and sealed_texts.seals_texts(self.designs[0])):
                return
        design, study, last_wave = self.designs[-1], self.study, self.last_wave
        with _well_formed(TEXTS):
            texts = self._document(TEXTS)
            for text in sealed_texts.unlike_their_digests(texts, design):
                problem = N_("This is not the text that the design sealed.")
                yield Fault(TEXTS, problem, value=f"{text['section']} {text['id']}")
            for withheld in sealed_texts.withheld_wordings(texts, design, last_wave):
                problem = N_("A wording that these waves asked is missing.")
                yield Fault(TEXTS, problem, value=str(withheld))
            for question in sealed_texts.misquoted_questions(study, texts, design):
                problem = N_("The card gives this question a wording that the design does not.")
                yield Fault(PAYLOAD + RECORD, problem, value=question)
            self.report.texts_checked = len(texts)

    def private_report(self) -> Iterator[Fault]:
        if (self.chain.last or {}).get("kind") != layout.REPORTED:
            return
        with _well_formed(REPORT):
            content = self._document(REPORT)
            sealed, waves = set(report_format.excerpts_of(content)), content["waves"]
            problem = N_("The report's %(place)s is %(found)s, but its study gives %(expected)s.")
            for one in differences(waves, report_format.wave_scores(self.study)):
                yield _fault(REPORT, problem, one)
        given = set()
        if layout.EXCERPTS in self.bag.beside:
            self.report.unchecked_files.remove(layout.EXCERPTS)
            with _well_formed(layout.EXCERPTS):
                excerpts = self._document(layout.EXCERPTS)
                given = {digest(one["words"], one["salt"]) for one in excerpts}
        if given - sealed:
            yield Fault(layout.EXCERPTS, N_("This has words that the report did not seal."))
        self.report.excerpts = len(given), len(sealed)

    def fingerprint(self, expected: str) -> Iterator[Fault]:
        self.report.fingerprint_matches = (self.chain.last or {}).get("hash") == expected
        if not self.report.fingerprint_matches:
            problem = N_("The fingerprint does not match: this is not the bundle of that card.")
            yield Fault(LEDGER, problem)

    def timestamps(
        self, authority: Certificates | None, given: Mapping[str, bytes]
    ) -> Iterator[Fault]:
        inside = [name for name in self.bag.files if name.startswith(PAYLOAD + layout.TIMESTAMPS)]
        if not authority:
            self.report.unchecked_timestamps = len(inside)
            return
        designs = self.seal["designs"]
        subjects = [self.report.fingerprint, *designs]
        for name in [*inside, *given]:
            try:
                subject, at = stamped_at(
                    name, given.get(name) or self._token(name), subjects, authority
                )
            except BadInput as error:
                yield from error.faults
                continue
            if subject in designs:
                self.report.designs_stamped_at[designs.index(subject) + 1] = at
            else:
                self.report.card_stamped_at = at

    def _document(self, name: str) -> Any:
        return decode_json(name, self.bag.read(name), object_pairs_hook=without_repeats)

    def _token(self, name: str) -> bytes:
        return self.bag.read(name) if name in self.bag.files else b""


def _require_true_details(entry: Any) -> None:
    disclosed = {"actor": entry["actor"], "details": entry["details"]}
    if digest(disclosed, entry["salt"]) != entry["digest"]:
        problem = N_("The details of the ledger's entry %(place)s do not match its digest.")
        raise BadInput(Fault(LEDGER, Phrase(problem, place=int(entry["sequence"]))))


def _fault(file: str, problem: str, difference: Difference) -> Fault:
    shown = {name: quoted(str(value)) for name, value in difference._asdict().items()}
    return Fault(file, Phrase(problem, **shown))


@contextmanager
def _well_formed(name: str) -> Iterator[None]:
    """Valid JSON can still have any shape, and each wrong one fails in its own way."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise BadInput(
            Fault(name, N_("This does not have the form that it has in a bundle."))
        ) from None
