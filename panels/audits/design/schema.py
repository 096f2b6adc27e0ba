"""The stored design, format 1, written out.

Its digests are published, so no name or order here may change. A model may be renamed: only its
label below follows it.
"""

from typing import NamedTuple

FORMAT = 1

SETTINGS = (
    *("slug", "kind", "cycle", "frozen_at", "name", "entity", "product", "masked_names"),
    *("surface", "plan", "owner", "synthetic", "new_chat", "signed_in", "memory", "web_search"),
    *("seed", "people_per_wave", "fairness_target", "expected_response", "reserves"),
    *("frame_source", "method", "exploratory", "estimate", "candidate", "max_unknown", "min_cover"),
    *("judging_guide", "double_rated_share"),
)
# Each is written only where it differs from this value, which a design without it stands for.
LATER_SETTINGS = {
    "method_version": 1,
    "study_kind": "population",
    "prompts_per_person": None,
    "repeats": 1,
}
# The freeze guards these fields too, but they say nothing of what is measured.
LEFT_OUT = {"id", "audit", "amendment", "revision", "ledger", "previous", "code_name"}


class Section(NamedTuple):
    """A list of rows in `order`, and then as they were added. `with_id` if others refer to them."""

    model: str
    fields: tuple[str, ...]
    order: tuple[str, ...] = ()
    with_id: bool = False


SECTIONS = {
    "language": Section(
        "audits.Language",
        (
            *("tag", "support", "sets", "reason", "domain", "fairness_target", "judging_plan"),
            *("instructions", "consent"),
        ),
        order=("tag",),
    ),
    "prompt": Section(
        "audits.Prompt", ("name", "position", "asked"), order=("position",), with_id=True
    ),
    "prompt_text": Section("audits.PromptText", ("prompt", "language", "text", "from_wave")),
    "reference_fact": Section(
        "audits.ReferenceFact",
        ("statement", "source", "as_of", "country", "language", "supersedes"),
        with_id=True,
    ),
    "product": Section(
        "audits.Product", ("name", "surface", "masked_names", "arrival", "from_wave"), with_id=True
    ),
    "entity": Section(
        "audits.Entity",
        ("name", "role", "aliases", "domains", "check_weight", "from_wave"),
        with_id=True,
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
# The section "slots" counts the people that were drawn for each cell.
SLOT_KEYS = ("wave", "panel", "country", "language", "people")
