from collections.abc import Collection
from itertools import product

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from languages.models import GateAssessment
from languages.reviewing import keep_evidence, reviewing, sign_all
from panels.audits.models import Audit
from panels.audits.models.language import require_in_scope
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import language_name, some_names
from panels.judging.judges import serving, with_practice
from panels.judging.models import Declaration
from panels.method.figures.gates import GATE_RULES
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
        for tag in sorted({*tags} - {*audit.language_set.values_list("tag", flat=True)}):
            require_in_scope(audit, tag)
        if Gate.ADJUDICATION in chosen and state == GateState.PASSED:
            _require_judges(audit, tags, rated_by_speakers)
        after_verdict = _has_had_a_verdict(audit)
        known = {(one.language, one.gate): one for one in stored}
        assessments = [
            known.get((tag, gate)) or GateAssessment(audit=audit, language=tag, gate=gate.value)
            for tag, gate in product(tags, chosen)
        ]
        for assessment in assessments:
            assessment.state, assessment.after_verdict = state, after_verdict
        sign_all(assessments, ["state", "after_verdict"], note, actor)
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
        note = keep_evidence(audit, reason, rule="N22")
        sign_all([assessment], ["state", "after_verdict"], note, actor)


def qualified_judges(audit: Audit) -> list[Declaration]:
    """Judges of today, and those who rated here before they left the team."""
    present = Q(pk__in=serving().filter(audit=audit).values("pk"))
    rated = Exists(audit.ratings.filter(judge=OuterRef("judge"), recusal=None))
    declarations = audit.declarations.filter(present | rated).order_by("pk")
    return [declaration for declaration in with_practice(declarations) if declaration.qualified_for]


def _require_judges(audit: Audit, tags: list[str], rated_by_speakers: bool) -> None:
    judged = {tag for one in qualified_judges(audit) for tag in one.qualified_for}
    without = [tag for tag in tags if tag not in judged]
    answers = audit.observations.filter(language__in=without, ratings__imported=True)
    imported = set(answers.values_list("language", flat=True).distinct())
    if unrated := [tag for tag in without if tag not in imported]:
        message = _(
            "Adjudication parity cannot pass for %(languages)s: there is no qualified judge, and "
            "no imported rating. Machine translation does not replace a judge."
        )
        raise Refused(message % {"languages": some_names(unrated, language_name)}, rule="N24")
    if without and not rated_by_speakers:
        message = _(
            "The ratings in %(languages)s were imported. Confirm that people who know the "
            "language made them. Machine translation does not replace a judge."
        )
        raise Refused(message % {"languages": some_names(without, language_name)}, rule="N24")


def _has_had_a_verdict(audit: Audit) -> bool:
    return audit.observations.filter(Q(outcome__in=RESPONSES) | Q(verdict_withdrawn=True)).exists()
