"""How a study stands with each rule. A rule that cannot be broken is never shown as a pass."""

from collections.abc import Sequence

import polars as pl

from panels.method.figures.alarms import Alarm
from panels.method.figures.conduct import Conduct, is_authors_word, read_conduct
from panels.method.figures.gates import GATE_RULES
from panels.method.figures.rules import RULES, Holding
from panels.method.study import Study
from panels.method.vocabulary import ANSWERS, AlarmType, Code, Gate, GateState, LanguageSet
from panels.tables.faults import N_


class Standing(Code):
    FAILED = "FAILED", N_("Breached")
    OPEN = "OPEN", N_("Open")
    DISCLOSED = "DISCLOSED", N_("Stated on the card")
    PASSED = "PASSED", N_("Check passed")
    ATTESTED = "ATTESTED", N_("Attested")
    ENFORCED = "ENFORCED", N_("Enforced by the site")
    BUILT_IN = "BUILT_IN", N_("Built in")


def conformance(study: Study, open_alarms: Sequence[Alarm], unobserved: int) -> dict[str, str]:
    """`unobserved` counts the eligible countries with no observation."""
    conduct = read_conduct(study)
    if is_authors_word(study.record):
        conduct = None
    standings = {
        rule.id: Standing.BUILT_IN if rule.held[0] == Holding.BUILT_IN else Standing.ENFORCED
        for rule in RULES.values()
    }
    standings |= _with_workflow(conduct) if conduct else _from_files_alone(study, unobserved)
    neglected = any(a["type"] == AlarmType.CRITICAL and not a["escalation"] for a in open_alarms)
    standings["N10"] = Standing.FAILED if neglected else Standing.PASSED
    if not any(LanguageSet.LOW_RESOURCE in one.sets for one in study.languages.values()):
        standings["N17"] = Standing.DISCLOSED
    for gate in (Gate.PROMPT, Gate.REFERENCE, Gate.ADJUDICATION):
        states = {language.gates[gate] for language in study.languages.values()}
        unassessed = GateState.NOT_ASSESSED in states
        standings[GATE_RULES[gate]] = Standing.OPEN if unassessed else Standing.ATTESTED
    lacks_drift = pl.col("outcome").is_in(ANSWERS) & pl.col("drift").is_null()
    unrecorded = study.observations.select((lacks_drift & pl.col("invalid").is_null()).any()).item()
    standings["N25"] = Standing.FAILED if unrecorded else Standing.PASSED
    return {rule: standing.value for rule, standing in standings.items()}


def _with_workflow(conduct: Conduct) -> dict[str, Standing]:
    order = Standing.OPEN if conduct.imported_undated else Standing.PASSED
    return {
        "N07": Standing.FAILED if conduct.observed_before_freeze else order,
        "N32": Standing.DISCLOSED if conduct.removed_after_verdict else Standing.PASSED,
    }


def _from_files_alone(study: Study, unobserved: int) -> dict[str, Standing]:
    """No site refused anything here, so each such rule is checked or stays open."""
    unexplained = any(not language.reason for language in study.languages.values())
    removed = study.observations["invalid"].is_not_null().any()
    return {
        **dict.fromkeys(("N08", "N26", "N27"), Standing.OPEN),
        "N06": Standing.OPEN if unobserved or not study.countries else Standing.PASSED,
        "N07": Standing.FAILED,
        "N16": Standing.FAILED if unexplained else Standing.OPEN,
        "N21": Standing.BUILT_IN,
        "N32": Standing.OPEN if removed else Standing.PASSED,
        "N34": Standing.PASSED,
    }
