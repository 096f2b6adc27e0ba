"""The stored design, formats 1 and 2, written out.

Its digests are published, so no name or order here may change. A model may be renamed: only its
label below follows it.

Format 1 lacks what is marked `later`. An amendment of such a design writes a later field only where
it differs from the value given here, and a later section only if it has rows.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from panels.method.vocabulary import StudyKind

FORMAT = 2

SETTINGS = (
    *("slug", "kind", "cycle", "frozen_at", "name", "entity", "product", "masked_names"),
    *("surface", "plan", "owner", "synthetic", "new_chat", "signed_in", "memory", "web_search"),
    *("seed", "people_per_wave", "fairness_target", "expected_response", "reserves"),
    *("frame_source", "method", "exploratory", "estimate", "candidate", "max_unknown", "min_cover"),
    *("judging_guide", "double_rated_share"),
)
LATER_SETTINGS = {
    "method_version": 1,
    "study_kind": "population",
    "prompts_per_person": None,
    "repeats": 1,
    "assisted": False,
    "label_model": "",
    "label_instructions": "",
    "criteria": [],
}
# The freeze guards these fields too, but they say nothing of what is measured.
LEFT_OUT = {"id", "audit", "amendment", "revision", "ledger", "previous", "code_name"}


class Section(NamedTuple):
    """A list of rows in `order`, and then as they were added. `with_id` if others refer to them.

    From format 2, a row has its id, and one salted digest in place of its `sealed` fields.
    """

    model: str
    fields: tuple[str, ...]
    order: tuple[str, ...] = ()
    with_id: bool = False
    later: Mapping[str, Any] = {}
    sealed: tuple[str, ...] = ()

    @property
    def all_fields(self) -> tuple[str, ...]:
        return (*self.fields, *self.later)


FIRST_SECTIONS = {
    "language": Section(
        "audits.Language",
        (
            *("tag", "support", "sets", "reason", "domain", "fairness_target", "judging_plan"),
            *("instructions", "consent"),
        ),
        order=("tag",),
        later={"country": "", "repeats": None, "judged": True, "from_wave": 1, "judging_guide": ""},
    ),
    "prompt": Section(
        "audits.Prompt",
        ("name", "position", "asked"),
        order=("position",),
        with_id=True,
        later={"topic": "", "entity": None, "is_open": False, "from_wave": 1},
    ),
    "prompt_text": Section(
        "audits.PromptText",
        ("prompt", "language", "text", "from_wave"),
        later={"drafted_by": ""},
        sealed=("text",),
    ),
    "reference_fact": Section(
        "audits.ReferenceFact",
        ("statement", "source", "as_of", "country", "language", "supersedes"),
        with_id=True,
        later={
            "entity": None,
            "questions": [],
            "valid_from": None,
            "valid_until": None,
            "series": None,
        },
        sealed=("statement", "source", "as_of", "valid_from", "valid_until"),
    ),
    "entity_name": Section("audits.EntityName", ("name", "script", "kind"), ("script", "name")),
    "wave": Section("audits.Wave", ("number", "starts_on", "ends_on"), order=("number",)),
    "country": Section(
        "countries.Country",
        (
            *("code", "status", "population", "source", "residents", "share", "share_source"),
            "frequency",
        ),
        order=("code",),
    ),
    "cell": Section(
        "countries.Cell", ("country", "language", "population"), order=("country", "language")
    ),
    "cycle": Section(
        "sentinels.Cycle",
        (
            *("period", "people_per_visit", "people_per_incident_visit", "fallback_language"),
            "priority_weights",
        ),
    ),
    "priority": Section("sentinels.Priority", ("country", "factors"), order=("country",)),
    "frequency_raise": Section("sentinels.FrequencyRaise", ("country", "frequency", "from_wave")),
}
LATER_SECTIONS = {
    "product": Section(
        "audits.Product", ("name", "surface", "masked_names", "arrival", "from_wave"), with_id=True
    ),
    "entity": Section(
        "audits.Entity",
        ("name", "role", "aliases", "domains", "check_weight", "from_wave"),
        with_id=True,
    ),
    # Without a product, it is the model that judges.
    "model": Section(
        "collecting.ModelChoice",
        ("product", "provider", "model", "web_search", "max_tokens", "from_wave"),
    ),
}
SECTIONS = FIRST_SECTIONS | LATER_SECTIONS

# Counts the people that were drawn for each cell.
SLOTS = "slots"
SLOT_KEYS = ("wave", "panel", "country", "language", "people")
# From format 2, an escalation's slots are sealed here, under the number of their version.
ESCALATION = "escalation"

# What format 2 leaves out where it is empty.
IF_SET = {"audit.criteria", "language.judging_guide"}
# What format 2 leaves out of each kind of design: a section, or one of a section's fields.
NOT_IN = {
    StudyKind.POPULATION: {
        *("product", "entity", "audit.repeats"),
        *("language.country", "language.repeats", "prompt.entity", "prompt.is_open"),
        "prompt_text.drafted_by",
        "reference_fact.entity",
    },
    StudyKind.QUESTIONS: {
        *("entity_name", "country", "cell", "cycle", "priority", "frequency_raise"),
        *(SLOTS, ESCALATION),
        *("audit.entity", "audit.product", "audit.surface", "audit.plan"),
        *("audit.people_per_wave", "audit.fairness_target", "audit.expected_response"),
        *("audit.reserves", "audit.prompts_per_person", "audit.frame_source", "audit.method"),
        *("audit.estimate", "audit.candidate", "audit.min_cover"),
        *("language.support", "language.sets", "language.fairness_target", "prompt.asked"),
    },
}
