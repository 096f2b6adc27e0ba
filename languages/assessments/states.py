"""Where an audit's gates stand, and how they came to."""

from collections import defaultdict
from dataclasses import dataclass

from languages.models import GateAssessment
from panels.audits.models import Audit
from panels.method.figures.language_review import GateChange
from panels.method.record import day
from panels.method.vocabulary import Gate, GateState

States = dict[str, dict[Gate, GateState]]


@dataclass(frozen=True)
class Gates:
    """`states` answers for any language. `changes` are those after the first verdict."""

    states: States
    changes: list[GateChange]


def gates_of(audit: Audit) -> Gates:
    """Both come from one reading of the history, so they cannot disagree."""
    states: States = defaultdict(lambda: dict.fromkeys(Gate, GateState.NOT_ASSESSED))
    changes = []
    history = GateAssessment.history.filter(audit=audit).order_by("history_id")
    fields = ("language", "gate", "state", "after_verdict", "made_at")
    for version in history.values_list(*fields, named=True):
        tag, gate, after = version.language, Gate(version.gate), GateState(version.state)
        before, states[tag][gate] = states[tag][gate], after
        if version.after_verdict and before != after:
            changes.append(GateChange(tag, gate, before, after, day(version.made_at)))
    return Gates(states, changes)
