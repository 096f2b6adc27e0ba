"""The part of `geo1000 check` that covers each column from which a figure is computed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from geo1000.publishing.replies.records import reply_records
from geo1000.results.identical import identical_by_wave, identical_keys
from languages.models import Fix, GateAssessment, LocalDifference, Tracing
from panels.audits.design.versions import altered_sections
from panels.audits.models import Audit, Wave
from panels.collecting.models import Receipt
from panels.core.database.bulk import Among, row_batches
from panels.fieldwork.models import Observation, ValidityCheck
from panels.judging.labels.drawing import held_back
from panels.judging.models import (
    Chance,
    EarlyVerdict,
    HandBack,
    Label,
    Rating,
    Recusal,
    Referral,
    Reopening,
)
from panels.judging.verdicts import Mark, Plan, Verdict, last_word, plans_of
from panels.tables.faults import quoted
from sentinels.models import Step

BATCH = 5_000
NO_VERDICT = Verdict("", "", "")


class Answer(NamedTuple):
    pk: int
    code: str
    language: str
    received: str
    awaits_judges: bool
    outcome: str
    error: str
    drift: str
    levels: str
    received_levels: str
    invalid: str
    prompt: int | None


def frozen_design(audit: Audit) -> Iterator[str]:
    for section in altered_sections(audit):
        yield f"The design's {quoted(section)} is not what was frozen."


def revised_records(audit: Audit) -> Iterator[str]:
    """What people may revise is as its history last saw it."""
    for model in (Wave, GateAssessment, Tracing, LocalDifference, Fix):
        names = [field.attname for field in model._meta.concrete_fields]
        # Of a change that comes between the two reads, the history is read after it too.
        stored = {row["id"]: row for row in model.objects.filter(audit=audit).values(*names)}
        versions = model.history.filter(audit=audit).order_by("history_id")
        latest = {row["id"]: row for row in versions.values("history_type", *names)}
        for key in sorted(stored.keys() | latest.keys()):
            last = latest.get(key, {})
            expected = last if last.pop("history_type", "-") != "-" else None
            again = model.objects.filter(pk=key).values(*names)
            if expected != stored.get(key) and expected != again.first():
                yield f"The {model._meta.verbose_name} with id {key} differs from its history."


def checksums(audit: Audit) -> Iterator[str]:
    for records in (
        audit.observations.all(),
        audit.validity_checks.all(),
        audit.ratings.all(),
        audit.closures.all(),
        audit.sendings_back.all(),
        Reopening.objects.filter(observation__audit=audit),
        EarlyVerdict.objects.filter(observation__audit=audit),
        Recusal.objects.filter(rating__audit=audit),
        Step.objects.filter(escalation__audit=audit),
        Receipt.objects.filter(lane__run__audit=audit),
        *(model.objects.filter(observation__audit=audit) for model in (Label, Chance)),
        *(audit.drawsecrets.all(), audit.draws.all(), audit.labelreadings.all()),
        *(records for records, _kinds in reply_records(audit)),
    ):
        options = records.model._meta
        field = options.get_field("checksum")
        for batch in row_batches(records, BATCH, "pk", "checksum", *field.covers):
            for key, stored, *values in batch:
                if field.of(values) != stored:
                    yield f"The {options.verbose_name} with id {key} was altered."


def counts(audit: Audit) -> Iterator[str]:
    """A removed row leaves no checksum behind, so the ledger says how many there must be."""
    imported = Observation.Origin.IMPORT
    results = [f"validity.{result}" for result in ValidityCheck.Result.values]
    expected: list[tuple[QuerySet[Any], Sequence[str]]] = [
        (audit.observations.filter(origin=imported), ["observations.imported"]),
        (audit.ratings.filter(imported=True), ["ratings.imported"]),
        (audit.validity_checks.all(), results),
        (audit.closures.exclude(reason=""), ["judging.closed"]),
        (audit.sendings_back.all(), ["ratings.sent_back"]),
        (Step.objects.filter(escalation__audit=audit), ["escalation.stepped"]),
        (Label.objects.filter(observation__audit=audit), ["labels.stored"]),
        (Chance.objects.filter(observation__audit=audit), ["checks.drawn"]),
        (audit.labelreadings.all(), ["labels.opened"]),
        (Referral.objects.filter(observation__audit=audit), ["labels.referred"]),
        (HandBack.objects.filter(observation__audit=audit), ["answer.handed_back"]),
        *reply_records(audit),
    ]
    stored = [records.count() for records, _kinds in expected]
    # Each read walks the whole ledger, so one serves all the counts that agree.
    added = _logged(audit, [kind for _records, kinds in expected for kind in kinds])
    for (records, kinds), count in zip(expected, stored, strict=True):
        if count == sum(added[kind] for kind in kinds):
            continue
        # Both may grow meanwhile, so the ledger's count must lie between two of the table's.
        before, logged, after = records.count(), _logged(audit, kinds).total(), records.count()
        if not before <= logged <= after:
            name = records.model._meta.verbose_name_plural
            yield f"The ledger records {logged:,} {name} of a kind, but {after:,} are stored."


def verdicts_and_validity(audit: Audit) -> Iterator[str]:
    """Each follows from what an answer arrived with, and from its ratings and checks."""
    plans = plans_of(audit)
    unjudged: set[str | int] = {
        *audit.language_set.filter(judged=False).values_list("tag", flat=True),
        *audit.prompt_set.filter(is_open=True).values_list("pk", flat=True),
    }
    for batch in row_batches(audit.observations.all(), BATCH, *Answer._fields):
        if suspects := [answer.pk for answer, _part in _unfounded(batch, plans, unjudged)]:
            # Read again, since a rating or a check may have come between the reads.
            again = Observation.objects.filter(Among(F("pk"), suspects)).order_by("pk")
            for answer, part in _unfounded(
                list(again.values_list(*Answer._fields)), plans, unjudged
            ):
                yield f"The {part} of observation {quoted(answer.code)} was altered."


def identical_answers(audit: Audit) -> Iterator[str]:
    """The snapshot keeps them, and a publication takes them from there."""
    if not audit.is_question_audit:
        return
    erased = set(audit.observations.filter(text=None).values_list("wave", flat=True))
    for wave, marks in identical_by_wave(audit).items():
        if int(wave) in erased or marks["keys"] == identical_keys(audit, int(wave)):
            continue
        if audit.observations.filter(wave=wave).count() == marks["answers"]:  # none came meanwhile
            yield f"The list of identical answers in wave {wave} was altered."


def _unfounded(
    rows: Sequence[tuple[Any, ...]], plans: Mapping[str, Plan], unjudged: set[str | int]
) -> Iterator[tuple[Answer, str]]:
    """`unjudged` holds the languages and the questions that go to no judge."""
    answers = list(map(Answer._make, rows))
    theirs = Among(F("observation"), [answer.pk for answer in answers])
    applied = ValidityCheck.objects.filter(theirs, result=ValidityCheck.Result.APPLIED)
    found_invalid = dict(applied.order_by("pk").values_list("observation", "reason"))
    reopened = set(Reopening.objects.filter(theirs).values_list("observation", flat=True))

    rated = {one.pk for one in answers if not _arrival(one.received)[0].outcome} | reopened
    of_rated = Among(F("observation"), list(rated))
    ratings = defaultdict(list)
    standing = Rating.objects.standing().filter(of_rated)
    for key, imported, *mark in standing.values_list("observation", "imported", *Mark._fields):
        ratings[key].append((Mark(*mark), imported))
    early = set(EarlyVerdict.objects.filter(of_rated).values_list("observation", flat=True))

    undecided = Among(F("pk"), [answer.pk for answer in answers if not answer.outcome])
    held = set(held_back().filter(undecided).values_list("pk", flat=True))

    for answer in answers:
        came_with, came_invalid = _arrival(answer.received, answer.received_levels)
        if answer.pk not in rated:
            possible = {came_with}
        else:
            plan = None if answer.pk in early else plans.get(answer.language)
            try:
                possible = set(_verdicts(answer.code, ratings[answer.pk], plan))
            except (AttributeError, LookupError, TypeError, ValueError):
                possible = set()  # Altered levels can hold anything.
        verdict = (answer.outcome, answer.error, answer.drift, answer.levels)
        waits = not answer.outcome and unjudged.isdisjoint((answer.language, answer.prompt))
        waits &= answer.pk not in held
        if verdict not in possible or answer.awaits_judges != waits:
            yield answer, "verdict"
        if answer.invalid != found_invalid.get(answer.pk, came_invalid):
            yield answer, "validity"


@lru_cache(maxsize=1024)
def _arrival(received: str, levels: str = "") -> tuple[Verdict, str]:
    """The verdict that an answer came with, and why it was invalid then."""
    outcome, error, drift, invalid = f"{received},,,".split(",")[:4]
    return Verdict(outcome, error, drift, levels), invalid


def _verdicts(code: str, ratings: list[tuple[Mark, bool]], plan: Plan | None) -> Iterator[Verdict]:
    """Ratings that were imported after a verdict leave it as it is. No plan means a last word."""
    marks = [mark for mark, _imported in ratings]
    for count in range(len(marks), -1, -1):
        verdict = plan.verdict(code, marks[:count]) if plan else last_word(marks[:count])
        if verdict or count == len(marks):
            yield verdict or NO_VERDICT
        if not count or not ratings[count - 1][1]:
            return


def _logged(audit: Audit, kinds: Sequence[str]) -> Counter[str]:
    """How many rows the entries of each kind have added."""
    added: Counter[str] = Counter()
    for kind, details in audit.ledger.entries.filter(kind__in=kinds).values_list("kind", "details"):
        added[kind] += _rows_added(details)
    return added


def _rows_added(details: Any) -> int:
    """An altered entry can hold anything."""
    added = details.get("added", 1) if isinstance(details, dict) else 1
    return added if isinstance(added, int) else 1


CHECKS = (
    *(frozen_design, revised_records, checksums, counts),
    *(verdicts_and_validity, identical_answers),
)
