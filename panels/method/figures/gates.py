"""What the four gates allow a card to say of a language."""

from collections.abc import Mapping
from typing import TypedDict

from panels.method.study import Language
from panels.method.vocabulary import GATE_FAILURES, FixOwner, Gate, GateState, Support

GATE_RULES = {
    Gate.PROMPT: "N22",
    Gate.REFERENCE: "N23",
    Gate.MEASUREMENT: "N31",
    Gate.ADJUDICATION: "N24",
}


class OpenGate(TypedDict):
    gate: str
    state: str
    owner: str


class Attribution(TypedDict):
    to_product: bool
    open_gates: list[OpenGate]
    owners: list[str]


def attribution(language: Language) -> Attribution:
    """Whether a shortfall may be put down to the AI product, and who must act."""
    open_gates: list[OpenGate] = [
        {"gate": gate.value, "state": state.value, "owner": _owner(gate, state).value}
        for gate in Gate
        if (state := language.gates[gate]) != GateState.PASSED
    ]
    return {
        "to_product": not open_gates,
        "open_gates": open_gates,
        "owners": sorted({gate["owner"] for gate in open_gates}) or [FixOwner.PROVIDER.value],
    }


def gates_against(owner: FixOwner, gates: Mapping[Gate, GateState]) -> list[Gate]:
    """The gates whose state keeps an error from being traced to this owner."""
    if owner == FixOwner.AUDIT:
        return []
    if owner == FixOwner.ENTITY:
        return [Gate.REFERENCE] if gates[Gate.REFERENCE] == GateState.PASSED else []
    wanted = dict.fromkeys(Gate, GateState.PASSED)
    if owner == FixOwner.BOTH:
        # A shared fix needs a fault in the source, and none in the audit.
        wanted[Gate.REFERENCE] = GateState.FAILED
    return [gate for gate in Gate if gates[gate] != wanted[gate]]


def gate_failures(language: Language) -> list[str]:
    return sorted(GATE_FAILURES[gate] for gate in Gate if language.gates[gate] == GateState.FAILED)


def earned_support(language: Language) -> Support:
    if language.support not in (Support.OFFICIAL, Support.AUDIT_ELIGIBLE):
        return language.support
    return Support.AUDIT_ELIGIBLE if attribution(language)["to_product"] else Support.OFFICIAL


def _owner(gate: Gate, state: GateState) -> FixOwner:
    """The entity answers for its own sources; prompts, capture and judges are the audit's."""
    if gate == Gate.REFERENCE and state == GateState.FAILED:
        return FixOwner.ENTITY
    return FixOwner.AUDIT
