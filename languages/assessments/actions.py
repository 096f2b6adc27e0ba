from collections.abc import Collection
from itertools import product

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from languages.gates import GATE_RULES
from languages.models import GateAssessment
from languages.reviewing import keep_evidence, reviewing
from panels.audits.models import Audit
from panels.audits.models.language import require_in_scope
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import language_name
from panels.judging.judges import serving
from panels.judging.models import Declaration
from panels.method.vocabulary import RESPONSES, Gate, GateState


def assess_gates(
    audit: Audit,
    languages: Collection[str],
    gates: Collection[str],
    state: str,
    evidence: str,
    *,
    actor: User,
    rated_by_speakers: bool = False,
    revision: int | None = None,
) -> None:
    """Give these gates of these languages one state, on one piece of evidence.

    `rated_by_speakers` confirms that imported ratings are not of machine translations.
    """
    stored = GateAssessment.objects.filter(audit=audit)
    with reviewing(audit, stored, revision, actor=actor):
        if not languages or not gates:
            raise ValidationError(_("Choose at least one language and one gate."))
        tags, chosen = sorted(set(languages)), [gate for gate in Gate if gate in map(Gate, gates)]
        note = keep_evidence(audit, evidence, rule=GATE_RULES[chosen[0]])
        for tag in tags:
            require_in_scope(audit, tag)
        if Gate.ADJUDICATION in chosen and state == GateState.PASSED:
            _require_judges(audit, tags, rated_by_speakers)
        after_verdict = _has_had_a_verdict(audit)
        known = {(one.language, one.gate): one for one in stored}
        for tag, gate in product(tags, chosen):
            new = GateAssessment(audit=audit, language=tag, gate=gate.value)
            assessment = known.get((tag, gate), new)
            assessment.state, assessment.after_verdict = state, after_verdict
            assessment.sign(note, actor)
            editing.save(assessment, actor=actor)
        audit.log(
            "gates.assessed",
            actor=actor,
            languages=tags,
            gates=[gate.value for gate in chosen],
            state=str(state),
            rated_by_speakers=rated_by_speakers,
        )


def reopen_prompt_gate(audit: Audit, tag: str, reason: str, *, actor: User) -> None:
    """Part of an amendment: a pass was for the old wording (N22). A failure stands."""
    passed = GateAssessment.objects.filter(audit=audit, language=tag, state=GateState.PASSED)
    if assessment := passed.filter(gate=Gate.PROMPT).first():
        assessment.state = GateState.NOT_ASSESSED
        assessment.after_verdict = _has_had_a_verdict(audit)
        assessment.sign(keep_evidence(audit, reason, rule="N22"), actor)
        editing.save(assessment, actor=actor)


def qualified_judges(audit: Audit) -> list[Declaration]:
    """Judges of today, and those who rated here before they left the team."""
    present = set(serving().filter(audit=audit).values_list("pk", flat=True))
    return [
        declaration
        for declaration in audit.declarations.select_related("judge").order_by("pk")
        if declaration.qualified_for
        and (declaration.pk in present or audit.ratings.filter(judge=declaration.judge).exists())
    ]


def _require_judges(audit: Audit, tags: list[str], rated_by_speakers: bool) -> None:
    judged = {tag for one in qualified_judges(audit) for tag in one.qualified_for}
    imported = audit.ratings.filter(imported=True)
    without = [tag for tag in tags if tag not in judged]
    if unrated := [t for t in without if not imported.filter(observation__language=t).exists()]:
        message = _(
            "Adjudication parity cannot pass for %(languages)s: there is no qualified judge, and "
            "no imported rating. Machine translation does not replace a judge."
        )
        raise Refused(message % {"languages": ", ".join(map(language_name, unrated))}, rule="N24")
    if without and not rated_by_speakers:
        message = _(
            "The ratings in %(languages)s were imported. Confirm that people who know the "
            "language made them. Machine translation does not replace a judge."
        )
        raise Refused(message % {"languages": ", ".join(map(language_name, without))}, rule="N24")


def _has_had_a_verdict(audit: Audit) -> bool:
    return audit.observations.filter(Q(outcome__in=RESPONSES) | Q(verdict_withdrawn=True)).exists()
