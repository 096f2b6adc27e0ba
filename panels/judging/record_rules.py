"""What every new rating must satisfy, whether a judge sends it or a file brings it."""

from django.utils.translation import gettext as _

from panels.audits.criteria.rubric import Levels, Rubric
from panels.core.record_rules import Rule, text_rules
from panels.judging.verdicts import FAULTY, JUDGED_OUTCOMES
from panels.method.vocabulary import Drift, ErrorKind, Outcome
from panels.tables.faults import N_

LONGEST_TEXT = 2_000
TEXTS = ("claim", "note", "reason")
DRIFTS, ERROR_KINDS = frozenset(Drift), frozenset(ErrorKind)
HAS_READ_LABELS = N_(
    "This judge has opened the wave’s labels, and so checks none unless the lead waives that."
)
DRAW_COMES_FIRST = N_(
    "A model labels this audit’s answers, so people’s verdicts come after the wave’s checks are"
    " drawn. Leave the verdicts out for now."
)
FAILS_A_CRITERION = N_("An answer that fails “%(criterion)s” cannot pass.")
NOT_QUALIFIED = N_(
    "Only a judge who is proficient in the language and has no conflict may rate this."
)
NEEDS_A_KIND_OF_ERROR = Rule(
    ("error", "outcome"),
    lambda error, outcome: (error or outcome in FAULTY) and error not in ERROR_KINDS,
    N_("Choose the main kind of error."),
)

# These hold too for a verdict that an imported observation brings with it.
VERDICT_RULES = (
    Rule(("outcome",), lambda outcome: outcome not in JUDGED_OUTCOMES, N_("Choose an outcome.")),
    Rule(
        ("drift",),
        lambda drift: drift not in DRIFTS,
        N_("Say which language the answer is in (CH07-N25)."),
    ),
    Rule(
        ("outcome", "drift"),
        lambda outcome, drift: outcome == Outcome.PASS and drift == Drift.UNUSABLE,
        N_("An answer whose language is unusable cannot pass (CH07-N25)."),
    ),
    Rule(
        ("error", "outcome"),
        lambda error, outcome: outcome == Outcome.PASS and error,
        N_("An answer that passes has no error and contradicts no fact."),
    ),
    NEEDS_A_KIND_OF_ERROR,
)

RATING_RULES = (
    *VERDICT_RULES,
    Rule(
        ("error", "outcome", "other_errors", "fact"),
        lambda _error, outcome, others, fact: outcome == Outcome.PASS and (others or fact),
        N_("An answer that passes has no error and contradicts no fact."),
    ),
    Rule(
        ("error", "outcome", "other_errors"),
        lambda error, outcome, others: (
            others and outcome != Outcome.PASS and not {error, *others} <= ERROR_KINDS
        ),
        N_("Choose the main kind of error."),
    ),
    Rule(
        ("reason", "needs_reason"),
        lambda reason, needed: needed and (not reason or reason.isspace()),
        N_("Give the reason."),
    ),
    *(rule for name in TEXTS for rule in text_rules(name, LONGEST_TEXT)),
)


def level_faults(rubric: Rubric, levels: Levels, outcome: str) -> dict[str, str]:
    """A judge says something of each criterion, if only that they cannot tell."""
    if unknown := levels.keys() - {one.key for one in rubric}:
        return {"levels": _("The audit has no criterion “%(key)s”.") % {"key": min(unknown)[:40]}}
    for one in rubric:
        if levels.get(one.key) not in one.choices:
            message = _("Give %(key)s one of these levels: %(levels)s.")
            return {"levels": message % {"key": one.key, "levels": ", ".join(one.choices)}}
    if outcome == Outcome.PASS and (failed := rubric.forbids_a_pass(levels)):
        return {"outcome": _(FAILS_A_CRITERION) % {"criterion": failed.name}}
    return {}
