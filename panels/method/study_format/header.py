"""study.toml: what was audited, by whom and under which thresholds."""

import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any

from panels.method.study import Header, Thresholds
from panels.method.versions import METHODS, unknown_method
from panels.method.vocabulary import FrameSource, Method, StudyKind
from panels.tables import limits
from panels.tables.faults import N_, BadInput, Fault, Phrase, Unreadable, hinted, nearest, quoted
from panels.tables.parsers import boolean, code_reader
from panels.tables.source import Source
from panels.tables.spelling import key

LONGEST_TEXT = 200
MOST_REPEATS = 10_000
REQUIRED = ("format", "name", "entity", "product", "owner")
IN_EACH_ROW = ("entity", "product")  # of a question study, unless it has only one
OF_POPULATIONS = ("frame_source", "method")
SECOND_FORMAT = re.compile(r"^\s*format\s*=\s*\W?2", re.IGNORECASE | re.MULTILINE)

Readers = Mapping[str, Callable[[Any], object]]


def read_header(source: Source) -> Header:
    try:
        document = tomllib.loads(replace(source, limit=limits.HEADER_BYTES).text())
    except (ValueError, RecursionError) as error:
        remedy = N_('This is not valid TOML: %(reason)s. Write each line as name = "text".')
        raise BadInput(Fault(source.name, Phrase(remedy, reason=error))) from None
    faults: list[Fault] = []
    settings = _read_settings(source.name, document, SETTINGS, faults)
    given = _read_settings(source.name, settings.pop("thresholds", {}), THRESHOLDS, faults)
    missing = N_("The setting %(name)s is missing. Add it at the top.")
    names = set(map(key, document))
    kind = settings.pop("kind", StudyKind.POPULATION)
    if kind == StudyKind.QUESTIONS or ("kind" in names and faults):
        names.update(IN_EACH_ROW)
    if settings.get("format") == 1 and names & {"kind", "repeats"}:
        faults.append(Fault(source.name, N_("The settings kind and repeats need format = 2.")))
    elif "repeats" in settings and kind != StudyKind.QUESTIONS and not faults:
        faults.append(Fault(source.name, N_('The setting repeats needs kind = "questions".')))
    faults += [Fault(source.name, Phrase(missing, name=n)) for n in REQUIRED if n not in names]
    thresholds = Thresholds(**given)
    if thresholds.exploratory > thresholds.estimate:
        remedy = N_("The threshold exploratory is above estimate. Lower it, or raise estimate.")
        faults.append(Fault(source.name, remedy))
    if faults:
        raise BadInput(faults)
    version = settings.pop("format")
    settings = dict.fromkeys(IN_EACH_ROW, "") | settings
    return Header(**settings, thresholds=thresholds, method_version=version, study_kind=kind)


def is_after_format_1(source: Source) -> bool:
    """As far as can be told, even of a header that has faults."""
    try:
        return read_header(source).method_version > 1
    except BadInput:
        pass
    try:
        return bool(SECOND_FORMAT.search(replace(source, limit=limits.HEADER_BYTES).text()))
    except BadInput:
        return False


def header_document(header: Header) -> dict[str, Any]:
    """Every setting that is read, and nothing else that a header may come to hold."""
    thresholds = {name: getattr(header.thresholds, name) for name in THRESHOLDS}
    settings = {name: getattr(header, name) for name in PLAIN_SETTINGS}
    if header.method_version > 1:
        settings = {"kind": header.study_kind, **settings}
    if header.is_question_audit:
        unsaid = [*OF_POPULATIONS, *(name for name in IN_EACH_ROW if not settings[name])]
        settings = {name: value for name, value in settings.items() if name not in unsaid}
        settings["repeats"] = header.repeats
    return {"format": header.method_version, **settings, "thresholds": thresholds}


def _read_settings(
    file: str, document: Mapping[str, Any], readers: Readers, faults: list[Fault]
) -> dict[str, Any]:
    names = {key(name): name for name in readers}
    settings = {}
    for written, value in document.items():
        try:
            if (name := names.get(key(written))) is None:
                remedy = Phrase(N_("Use one of %(codes)s."), codes=", ".join(readers))
                raise Unreadable(hinted(remedy, nearest(written, readers)))
            if name in settings:
                raise Unreadable(N_("It is given twice. Remove one."))
            settings[name] = readers[name](value)
        except Unreadable as error:
            remedy = Phrase(
                N_("The setting %(name)s cannot be read. %(remedy)s"),
                name=quoted(written),
                remedy=Phrase.of(error.remedy),
            )
            faults.append(Fault(file, remedy, value=str(value)))
    return settings


def _format(value: object) -> int:
    for version in METHODS:
        if str(value) in (str(version), str(float(version))):
            return version
    raise Unreadable(unknown_method())


def _text(value: object) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_TEXT or "\0" in value:
        remedy = N_("Give text of at most %(limit)s characters, in quotation marks.")
        raise Unreadable(Phrase(remedy, limit=LONGEST_TEXT))
    return value.strip()


def _name(value: object) -> str:
    if not (text := _text(value)):
        raise Unreadable(N_("It is empty. Fill it in."))
    return text


def _code(codes: type[StrEnum]) -> Callable[[object], StrEnum]:
    return lambda value: codes(code_reader(codes)(str(value)))


def _section(value: object) -> object:
    if not isinstance(value, dict):
        raise Unreadable(N_("Write [thresholds] on a line of its own, and each threshold below."))
    return value


def _number(value: object) -> float:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else math.nan


def _sample_size(value: object) -> float:
    if not 1 <= (number := _number(value)) <= limits.ROWS:
        raise Unreadable(N_("Give a number of people, at least 1, without quotation marks."))
    return number


def _repeats(value: object) -> int:
    if not 1 <= (number := _number(value)) <= MOST_REPEATS or number != int(number):
        remedy = N_("Give a whole number from 1 to %(most)s, without quotation marks.")
        raise Unreadable(Phrase(remedy, most=MOST_REPEATS))
    return int(number)


def _share(value: object) -> float:
    if not 0 <= (number := _number(value)) <= 1:
        raise Unreadable(N_("Give a share from 0 to 1, such as 0.8, without quotation marks."))
    return number


PLAIN_SETTINGS: Readers = {
    **dict.fromkeys(("name", "entity", "product", "owner"), _name),
    "surface": _text,
    "synthetic": lambda value: boolean(str(value)),
    "frame_source": _code(FrameSource),
    "method": _code(Method),
}
SETTINGS: Readers = {
    "format": _format,
    "kind": _code(StudyKind),
    **PLAIN_SETTINGS,
    "repeats": _repeats,
    "thresholds": _section,
}
THRESHOLDS: Readers = {
    **dict.fromkeys(("exploratory", "estimate", "candidate"), _sample_size),
    **dict.fromkeys(("max_unknown", "min_cover"), _share),
}
