from collections.abc import Collection, Mapping

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from languages.assessments.states import gates_of
from languages.findings.answers import answers_of
from languages.models import Tracing
from languages.reviewing import keep_evidence, reviewing, sign_all
from panels.audits.models import Audit, Entity, ReferenceFact
from panels.core import editing
from panels.core.codes import meaning
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import language_name
from panels.fieldwork.models import Observation
from panels.method.figures.gates import GATE_RULES, gates_against
from panels.method.vocabulary import FixOwner, Gate, GateState


def tracings_of(
    audit: Audit, fact: ReferenceFact | None, entity: Entity | None = None
) -> QuerySet[Tracing]:
    return Tracing.objects.filter(audit=audit, fact=fact, entity=entity)


def trace(
    audit: Audit,
    fact: ReferenceFact | None,
    languages: Collection[str],
    owner: str | None,
    evidence: str,
    *,
    actor: User,
    entity: Entity | None = None,
    waves: Collection[int] | None = None,
    revision: int | None = None,
) -> None:
    """Say who owns the fix for a finding in these languages; with no owner, withdraw that.

    It holds for `waves`, by default all that show the finding today. A later wave may have
    another cause, so it waits for a tracing of its own.
    """
    stored = tracings_of(audit, fact, entity)
    with reviewing(audit, stored, revision, actor=actor):
        note = keep_evidence(audit, evidence, rule="F18" if owner == FixOwner.ENTITY else "N23")
        places = _places(answers_of(audit, fact, entity), languages, waves)
        tags = sorted({tag for tag, _wave in places})
        states = gates_of(audit).states
        for tag in tags if owner else ():
            _require_gates(FixOwner(str(owner)), tag, states[tag])
        known = {(one.language, one.wave): one for one in stored}
        if owner:
            tracings = [
                known.get((tag, wave))
                or Tracing(audit=audit, fact=fact, entity=entity, language=tag, wave=wave)
                for tag, wave in places
            ]
            for tracing in tracings:
                tracing.owner = owner
            sign_all(tracings, ["owner"], note, actor)
        else:
            for place in sorted(known.keys() & places):
                known[place].sign(note, actor)
                editing.delete(known[place], actor=actor)
        audit.log(
            "finding.traced",
            actor=actor,
            fact=fact.pk if fact else None,
            **({"entity": entity.pk} if entity else {}),
            languages=tags,
            owner=str(owner or ""),
        )


def _places(
    answers: QuerySet[Observation],
    languages: Collection[str],
    waves: Collection[int] | None,
) -> list[tuple[str, int]]:
    if not languages:
        raise ValidationError({"languages": _("Choose at least one language.")})
    answers = answers.filter(language__in=languages)
    if waves is not None:
        answers = answers.filter(wave__in=waves)
    places = sorted(answers.values_list("language", "wave").distinct())
    if missing := set(languages) - {tag for tag, _wave in places}:
        message = _("This finding has no answer in %(languages)s in the chosen waves.")
        raise ValidationError({"languages": message % {"languages": ", ".join(sorted(missing))}})
    return places


def _require_gates(owner: FixOwner, tag: str, gates: Mapping[Gate, GateState]) -> None:
    against = gates_against(owner, gates)
    if not against:
        return
    gate = against[0]
    if gates[gate] == GateState.PASSED:
        message = _(
            "Reference parity passed for %(language)s, so the entity’s sources are not at fault. "
            "If you found a fault in them, change that gate first."
        )
        raise Refused(message % {"language": language_name(tag)}, rule="F18")
    message = _("Nothing can be laid on the AI provider in %(language)s. %(gates)s.")
    listed = "; ".join(f"{meaning(one)}: {meaning(gates[one])}" for one in against)
    raise Refused(
        message % {"language": language_name(tag), "gates": listed}, rule=GATE_RULES[gate]
    )
