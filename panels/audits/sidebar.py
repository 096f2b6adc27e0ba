"""An audit's pages by stage: results first, then the work, and the standard's machinery last."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.core.models import User
from panels.method.vocabulary import StudyKind

Pages = dict[str, StrOrPromise]  # labels by URL name
Stage = tuple[StrOrPromise, Pages]

MOST_LINKS = 12  # that show at first

# A draft opens on what its lead must do next.
TOP_OF_A_DRAFT: Pages = {"lifecycle:home": _("Tasks"), "audits:team": _("Team")}
TOP: Pages = {"lifecycle:home": _("Overview")}
RECORD: Stage = (
    _("Record"),
    {
        "history:events": _("History"),
        "history:ledger": _("Ledger"),
        "publishing:timestamps": _("Timestamps"),
        "publishing:full-bundle": _("Full bundle"),
        "webhooks:webhooks": _("Webhooks"),
    },
)
SHARING: Stage = (
    _("Sharing"),
    {
        "reports:list": _("Reports"),
        "replies:list": _("Right of reply"),
        "publishing:publish": _("Publish"),
    },
)
# A stage must fit beside the top links: in a draft, that leaves it ten.
OF_A_POPULATION_AUDIT: dict[str, Stage] = {
    "results": (
        _("Results"),
        {
            "results:questions": _("Results by prompt"),
            "languages:findings": _("Findings"),
            "languages:sources": _("Sources"),
            "comparisons:compare": _("Compare"),
            "results:figures": _("Figures"),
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
            "collecting:run": _("Collection"),
        },
    ),
    "review": (
        _("Review"),
        {
            "labels:latest": _("Labels and checks"),
            "judging:overview": _("Judges and agreement"),
            "observations:removals": _("Removals"),
            "sentinels:alarms": _("Alarms"),
            "languages:gates": _("Language gates"),
        },
    ),
    "sharing": SHARING,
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
            "lifecycle:planner": _("Planner"),
            "lifecycle:freeze": _("Freeze"),
            "lifecycle:versions": _("Versions"),
        },
    ),
    "settings": (
        _("Settings"),
        {
            "audits:team": _("Team"),
            "audits:guide": _("Judging guide"),
            "labels:plan": _("Assisted judging"),
            "connections:list": _("Connections"),
            "audits:method": _("Sample and thresholds"),
            "sentinels:cycle": _("Sentinel cycle"),
            "lifecycle:copy": _("Copy"),
            "lifecycle:erasure": _("Erasure"),
        },
    ),
    "standard": (
        _("The standard"),
        {
            "lifecycle:steps": _("The sixteen steps"),
            "observations:funnel": _("Funnel"),
            "results:conformance": _("Conformance"),
            "languages:crossings": _("Countries by language"),
            "results:answer-coverage": _("Answer coverage"),
        },
    ),
    "record": RECORD,
}
OF_A_QUESTION_AUDIT: dict[str, Stage] = {
    "results": (
        _("Results"),
        {
            "results:questions": _("Questions"),
            "languages:findings": _("Findings"),
            "languages:sources": _("Sources"),
            "mentions:mentions": _("Mentions"),
            "results:figures": _("Figures"),
        },
    ),
    "fieldwork": (
        _("Answers"),
        {
            "fieldwork:ask": _("Ask questions"),
            "fieldwork:progress": _("Progress"),
            "collecting:run": _("Collection"),
            "observations:list": _("All answers"),
        },
    ),
    "review": (
        _("Review"),
        {
            "labels:latest": _("Labels and checks"),
            "judging:overview": _("Judges and agreement"),
            "observations:removals": _("Removals"),
            "languages:gates": _("Language gates"),
        },
    ),
    "sharing": SHARING,
    "design": (
        _("Design"),
        {
            "audits:who": _("Who"),
            "languages:registry": _("Where"),
            "audits:what": _("What to ask"),
            "connections:list": _("Connections"),
            "audits:facts": _("Reference facts"),
            "lifecycle:planner": _("Planner"),
            "lifecycle:freeze": _("Review and freeze"),
            "lifecycle:versions": _("Versions"),
        },
    ),
    "settings": (
        _("Settings"),
        {
            "audits:team": _("Team"),
            "audits:details": _("Name and owner"),
            "audits:waves": _("Waves"),
            "audits:guide": _("Judging guide"),
            "labels:plan": _("Assisted judging"),
            "audits:method": _("Thresholds"),
            "lifecycle:copy": _("Copy"),
            "lifecycle:erasure": _("Erasure"),
        },
    ),
    "record": RECORD,
}
STAGES: dict[str, dict[str, Stage]] = {
    StudyKind.POPULATION: OF_A_POPULATION_AUDIT,
    StudyKind.QUESTIONS: OF_A_QUESTION_AUDIT,
}


def pages_of(audit: Audit, user: User) -> dict[str, Pages]:
    """By stage, the pages that an audit has in its present state, and that this user could use."""
    if not audit.has_own_records:
        absent = {"design", "fieldwork", "review", "settings"}
        absent |= {"lifecycle:steps", "observations:funnel"}
    elif audit.frozen:
        absent = {"lifecycle:freeze"}
    else:
        absent = {"results", "fieldwork", "review", "sharing", "standard"}
        absent |= {"audits:team", "lifecycle:versions", "lifecycle:erasure"}
    if audit.kind != Audit.Kind.LIVE:
        absent.add("replies:list")
    if not audit.assisted:
        absent.add("labels:latest")
    if not audit.is_question_audit and (audit.label_model or not audit.assisted):
        absent |= {"connections:list", "collecting:run"}  # They serve only its judge model.
    if not user.may_create_audits:
        absent.add("lifecycle:copy")
    return {
        stage: {route: label for route, label in pages.items() if route not in absent}
        for stage, (_heading, pages) in STAGES[audit.study_kind].items()
        if stage not in absent
    }


def top_of(audit: Audit) -> Pages:
    if audit.is_draft:
        return TOP_OF_A_DRAFT
    return TOP if audit.has_own_records else TOP | {"audits:team": _("Team")}


def stages_at_hand(audit: Audit, granted: set[Permission]) -> list[str]:
    """What someone with these permissions needs now, the most needed first."""
    if not audit.frozen:
        return ["design"] if audit.is_draft else ["results", "sharing"]
    stages = ["results"]
    if Permission.REVIEW in granted:
        stages.append("review")
    if Permission.CAPTURE in granted:
        stages.append("fieldwork")
    if Permission.MANAGE in granted:
        stages.append("fieldwork" if audit.wave_set.filter(closed_at=None).exists() else "sharing")
    return stages
