"""An audit's pages by stage. Only the stage at hand, and that of the page shown, are unfolded."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.core.models import User

Pages = dict[str, StrOrPromise]  # labels by URL name

ALWAYS_SHOWN: Pages = {"lifecycle:home": _("Tasks"), "audits:team": _("Team")}
STAGES: dict[str, tuple[StrOrPromise, Pages]] = {
    "design": (
        _("Design"),
        {
            "audits:details": _("Entity and product"),
            "audits:names": _("Names"),
            "countries:registry": _("Countries"),
            "languages:registry": _("Languages"),
            "countries:frame": _("Frame"),
            "audits:prompts": _("Prompts"),
            "audits:facts": _("Reference facts"),
            "audits:waves": _("Waves"),
            "audits:guide": _("Judging guide"),
            "audits:method": _("Sample and thresholds"),
            "sentinels:cycle": _("Sentinel cycle"),
            "lifecycle:planner": _("Planner"),
            "lifecycle:freeze": _("Freeze"),
            "lifecycle:versions": _("Versions"),
            "lifecycle:copy": _("Copy"),
        },
    ),
    "fieldwork": (
        _("Fieldwork"),
        {
            "fieldwork:capture": _("Record answers"),
            "fieldwork:slots": _("Slots"),
            "fieldwork:links": _("Participants’ links"),
            "fieldwork:entry-links": _("Vendors’ entry links"),
            "observations:list": _("Observations"),
            "observations:funnel": _("Funnel"),
            "lifecycle:erasure": _("Erasure"),
        },
    ),
    "review": (
        _("Review"),
        {
            "judging:overview": _("Judges and agreement"),
            "observations:removals": _("Removals"),
            "sentinels:alarms": _("Alarms"),
            "languages:gates": _("Language gates"),
            "languages:findings": _("Findings"),
        },
    ),
    "results": (
        _("Results"),
        {
            "results:figures": _("Figures"),
            "results:conformance": _("Conformance"),
            "languages:crossings": _("Countries by language"),
            "comparisons:compare": _("Compare"),
            "results:answer-coverage": _("Answer coverage"),
            "publishing:publish": _("Publish"),
        },
    ),
    "record": (
        _("Record"),
        {
            "history:events": _("History"),
            "history:ledger": _("Ledger"),
            "publishing:timestamps": _("Timestamps"),
            "publishing:full-bundle": _("Full bundle"),
            "webhooks:webhooks": _("Webhooks"),
        },
    ),
}


def pages_of(audit: Audit, user: User) -> dict[str, Pages]:
    """By stage, the pages that an audit has in its present state, and that this user could use."""
    if not audit.has_own_records:
        absent = {"design", "fieldwork", "review"}
    elif audit.frozen:
        absent = {"lifecycle:freeze"}
    else:
        absent = {"fieldwork", "review", "lifecycle:versions"}
    if not user.may_create_audits:
        absent.add("lifecycle:copy")
    return {
        stage: {route: label for route, label in pages.items() if route not in absent}
        for stage, (_heading, pages) in STAGES.items()
        if stage not in absent
    }


def stages_at_hand(audit: Audit, granted: set[Permission]) -> set[str]:
    """Where the work of someone with these permissions lies now."""
    if not audit.frozen:
        return {"design" if audit.is_draft else "results"}
    stages = {"review"} if Permission.REVIEW in granted else set()
    if Permission.CAPTURE in granted:
        stages.add("fieldwork")
    if Permission.MANAGE in granted:
        stages.add("fieldwork" if audit.wave_set.filter(closed_at=None).exists() else "results")
    return stages or {"results"}
