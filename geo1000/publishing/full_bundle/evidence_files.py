"""The records behind a study, as the tables and files of a full bundle."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.apps import apps
from django.db.models import Model, Q, QuerySet
from django.utils.text import camel_case_to_spaces

from geo1000.publishing.bundle.writing import Draft
from geo1000.publishing.full_bundle.evidence_index import items_of
from geo1000.publishing.full_bundle.record_tables import record_rows, records_csv
from geo1000.publishing.models import (
    PrivateReport,
    PublicationDecision,
    PublicationRequest,
    PublicReport,
    PublishedCard,
    ReportDecision,
    ReportExcerpt,
    Withdrawal,
)
from geo1000.publishing.replies.records import reply_tables
from panels.audits.models import Affiliation, Audit, DesignRecord, DesignVersion, Organisation, Wave
from panels.collecting import models as collecting
from panels.collecting.runs.answers import ANSWERS
from panels.core.models import User
from panels.fieldwork import models as fieldwork
from panels.judging import models as judging
from panels.judging.blinding import visible_ratings
from panels.judging.hand_backs import visible_hand_backs
from panels.method.study import Study
from panels.method.weights import Weights
from panels.tables.writing import write_table

# Named one by one: contact details, vendors' ids and keys lie beside these, and stay on the site.
NAMED: tuple[type[Model], ...] = (
    fieldwork.ObservationText,  # the largest, which is zipped while the others are read
    *(Wave, DesignVersion, Organisation, Affiliation),
    *(fieldwork.Slot, fieldwork.Assignment, fieldwork.Replacement, fieldwork.Participant),
    *(fieldwork.Observation, fieldwork.Evidence, fieldwork.Tag),
    *(fieldwork.ValidityCheck, fieldwork.ValidityNote, fieldwork.ErasedAnswer),
    *(judging.Declaration, judging.Reopening, judging.Closure),
    *(judging.Recusal, judging.EarlyVerdict, judging.SendingBack),
    *(judging.KnownAnswer, judging.KnownText, judging.PracticeRound),
    *(judging.Trial, judging.GoldRating, judging.TrialText),
    *(judging.Draw, judging.Waiver, judging.LabelReading, judging.Referral),
    *(judging.Label, judging.LabelText, judging.Chance),
    *(PublicationRequest, PublicationDecision, PublishedCard, Withdrawal),
    *(PrivateReport, ReportDecision, ReportExcerpt, PublicReport),
)
# All that these apps record beside the design is review: alarms, escalations, gates, findings.
REVIEW_APPS = ("sentinels", "languages")
LEFT_OUT = {
    *("audit", "folded", "likeness", "card_json", "design", "job", "bundle"),
    *("link_version", "link_name", "format", "secret"),
}
OF_CRITERIA = {"levels", "received_levels", "failed"}
WEIGHT_COLUMNS = ["country", "language", "population", "weighted", "group", "group_population"]


def add_evidence(draft: Draft, actor: User) -> None:
    audit = draft.audit
    items = enumerate(items_of(audit), 1)
    index = ((place, str(item.name), item.file, item.part) for place, item in items)
    _write(draft, "index", ["item", "evidence", "file", "part"], index)
    if not audit.is_question_audit:
        _write(draft, "weights", WEIGHT_COLUMNS, _weights(draft.study))
    for name, stored_as in audit.study_source.original_files().items():
        draft.stored_files[f"evidence/{name}"] = stored_as
    ratings = visible_ratings(actor, audit)
    tables = [model._default_manager.filter(_within(model, audit)) for model in _models()]
    if audit.is_question_audit:
        tables += _collection(audit)
    if (handed_back := visible_hand_backs(actor, audit)).exists():
        tables += [handed_back, judging.HandBackNote.objects.filter(hand_back__in=handed_back)]
    for records in (*tables, ratings, judging.RatingText.objects.filter(rating__in=ratings)):
        columns = [f.name for f in records.model._meta.concrete_fields if f.name not in LEFT_OUT]
        if "levels" in columns and not audit.criteria:
            columns = [name for name in columns if name not in OF_CRITERIA]
        name = camel_case_to_spaces(records.model.__name__).replace(" ", "_")
        draft.add_file(f"evidence/{name}.csv", records_csv(records, columns))
    for table in reply_tables(audit):
        _write(draft, *table)
    team = audit.memberships.order_by("pk").values_list("user", "user__name", "role")
    _write(draft, "team", ["user", "name", "role"], team)
    screenshots = fieldwork.Evidence.objects.filter(audit=audit)
    for digest, media_type in record_rows(screenshots, ["digest", "media_type"]):
        name = f"evidence/files/{digest}.{media_type.rpartition('/')[2]}"
        draft.stored_files[name] = fieldwork.Evidence(audit=audit, digest=digest).path


def _collection(audit: Audit) -> list[QuerySet[Any]]:
    """Not a judge model's replies, which would tell a judge its labels."""
    lanes = collecting.Lane.objects.filter(run__audit=audit, kind=ANSWERS)
    return [
        *(audit.runs.all(), lanes, collecting.PendingRequest.objects.filter(lane__in=lanes)),
        collecting.Receipt.objects.filter(lane__in=lanes),
        collecting.RawReply.objects.filter(receipt__lane__in=lanes),
    ]


def _weights(study: Study) -> Iterator[Sequence[Any]]:
    """The scored people of a weighting group share its population equally."""
    weights = Weights(study.countries, study.languages, study.frame)
    columns = (weights.weighted, weights.group, weights.group_population)
    for cell, *values in zip(weights.cells, *(c.tolist() for c in columns), strict=True):
        yield cell.country, cell.language, cell.population, *values


def _models() -> Iterator[type[Model]]:
    yield from NAMED
    for app in REVIEW_APPS:
        for model in apps.get_app_config(app).get_models():
            if not issubclass(getattr(model, "instance_type", model), DesignRecord):
                yield model


def _within(model: type[Model], audit: Audit) -> Q:
    """By joins: among several large subqueries, PostgreSQL would search each one for each row."""
    within = Q(pk__in=[])
    for path in _paths_to_audit(model):
        within |= Q((path, audit))
    return within


def _paths_to_audit(model: type[Model]) -> list[str]:
    """A row's own field, or else those of the records that it belongs to."""
    links: dict[str, Any] = {
        field.name: field.related_model
        for field in model._meta.concrete_fields
        if field.is_relation and field.related_model not in (User, model)
    }
    if "audit" in links:
        return ["audit"]
    return [f"{name}__{path}" for name, parent in links.items() for path in _paths_to_audit(parent)]


def _write(draft: Draft, name: str, header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    draft.add_file(f"evidence/{name}.csv", write_table("csv", header, rows))
