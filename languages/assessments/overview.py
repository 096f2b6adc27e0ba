"""Each language's gates, with what a reviewer needs beside them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Max

from languages.assessments.actions import qualified_judges
from languages.models import GateAssessment
from panels.audits.models import Audit, PromptText
from panels.audits.permissions import Permission, permissions_of
from panels.core.models import User
from panels.core.names import language_name, named_choices
from panels.judging.blinding import blinded_card, languages_on, sees_verdicts
from panels.judging.models import Proficiency
from panels.judging.quality.report import LanguageEvidence, Quality
from panels.method.figures.agreement import Agreement
from panels.method.vocabulary import Gate, GateState


@dataclass(frozen=True)
class Standing:
    """`outdated`: the prompt's wording was amended after this assessment of it."""

    gate: Gate
    state: str
    assessment: GateAssessment | None
    outdated: bool


@dataclass(frozen=True)
class LanguageGates:
    language: str
    gates: list[Standing]
    native_judges: int
    proficient_judges: int
    agreement: Agreement | None
    judges: LanguageEvidence | None


def gate_overview(
    audit: Audit, reader: User, assessments: Sequence[GateAssessment], card: Any
) -> list[LanguageGates]:
    stored = {(one.language, one.gate): one for one in assessments}
    figures = languages_on(blinded_card(reader, audit, card))
    own = audit.has_own_records
    tags = audit.language_set.values_list("tag", flat=True) if own else figures
    judges = Counter(
        (tag, one.languages[tag]) for one in qualified_judges(audit) for tag in one.qualified_for
    )
    oversees = Permission.READ_HISTORY in permissions_of(reader, audit)
    quality = Quality(audit, reader) if own and oversees and sees_verdicts(reader, audit) else None
    wordings = PromptText.objects.filter(audit=audit, amendment__isnull=False)
    amended = dict(wordings.values_list("language").annotate(Max("amendment__made_at")))

    def standing(tag: str, gate: Gate) -> Standing:
        if one := stored.get((tag, gate)):
            outdated = gate == Gate.PROMPT and tag in amended and amended[tag] > one.made_at
            return Standing(gate, one.state, one, outdated)
        state = GateState.NOT_ASSESSED if own else figures[tag]["gates"][gate]
        return Standing(gate, state, None, outdated=False)

    return [
        LanguageGates(
            tag,
            [standing(tag, gate) for gate in Gate],
            judges[tag, Proficiency.NATIVE],
            judges[tag, Proficiency.HIGH],
            figures.get(tag, {}).get("agreement"),
            quality.evidence(tag) if quality else None,
        )
        for tag, _name in named_choices(tags, language_name)
    ]
