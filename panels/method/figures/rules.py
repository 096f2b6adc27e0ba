"""The rules of §41 as data. The conformance page, the card and the docs all read this table."""

from dataclasses import dataclass

from panels.method.vocabulary import Code
from panels.tables.faults import N_


class Holding(Code):
    BUILT_IN = "BUILT_IN", N_("Built in")
    REFUSED = "REFUSED", N_("Refused")
    CHECKED = "CHECKED", N_("Checked")
    ATTESTED = "ATTESTED", N_("Attested")


@dataclass(frozen=True)
class Rule:
    number: int
    summary: str
    held: tuple[Holding, ...]
    how: str
    failure_modes: tuple[int, ...] = ()

    @property
    def id(self) -> str:
        return f"N{self.number:02}"


BUILT_IN = (Holding.BUILT_IN,)
REFUSED = (Holding.REFUSED,)
CHECKED = (Holding.CHECKED,)
ATTESTED = (Holding.ATTESTED,)

_RULES = (
    Rule(
        1,
        N_("The three panels differ in purpose, sample and weights."),
        BUILT_IN,
        N_("Each panel has its own draw, and the estimator reads an observation’s panel."),
        (2,),
    ),
    Rule(
        2,
        N_("A sentinel observation is no country score."),
        BUILT_IN,
        N_("A country below CS-3 (exploratory sample) has counts only, everywhere."),
        (1,),
    ),
    Rule(
        3,
        N_("Being observed and having an estimate are different statuses."),
        BUILT_IN,
        N_("Each country stands on a step of the ladder."),
        (6,),
    ),
    Rule(
        4,
        N_("Coverage by countries and by population are reported together."),
        BUILT_IN,
        N_("The card always shows both."),
        (3,),
    ),
    Rule(
        5,
        N_("Estimation coverage stands apart from observation coverage."),
        BUILT_IN,
        N_("The card always shows both."),
        (4,),
    ),
    Rule(
        6,
        N_("Every eligible country can be observed in the cycle, and the others are listed."),
        REFUSED,
        N_("The freeze draws a slot for each eligible country, or does not go through."),
        (9,),
    ),
    Rule(
        7,
        N_("The cycle and its frequency classes are fixed before any answer is seen."),
        REFUSED + CHECKED,
        N_(
            "Nothing is captured before the freeze. A study with no registered design fails, "
            "and so do imported answers that are older than the freeze."
        ),
    ),
    Rule(
        8,
        N_("No country leaves the cycle after its results are seen."),
        REFUSED,
        N_("The database refuses any change to a frozen registry, and a class can only rise."),
        (8,),
    ),
    Rule(
        9,
        N_("An alarm starts an escalation, and fails no country."),
        BUILT_IN,
        N_("An alarm changes no score."),
        (6,),
    ),
    Rule(
        10,
        N_("One Critical event is enough to open a review."),
        CHECKED,
        N_("Every SA-5 alarm (Critical incident candidate) must have an escalation."),
        (7,),
    ),
    Rule(
        11,
        N_("Sentinel observations do not join the Population Panel at equal weight."),
        BUILT_IN,
        N_("Sentinel and replication observations carry no weight."),
        (5,),
    ),
    Rule(
        12,
        N_("Sentinel observations enter the main score only with modelled weights."),
        BUILT_IN,
        N_("They never enter it."),
        (5,),
    ),
    Rule(
        13,
        N_("Fairness does not ask for the same words in each language."),
        BUILT_IN,
        N_("Each answer is judged against the reference facts, never against another answer."),
    ),
    Rule(
        14,
        N_("Fairness asks for comparable accuracy, scope, sources and suitability."),
        BUILT_IN,
        N_("One frozen judging guide and one list of error kinds serve every language."),
    ),
    Rule(
        15,
        N_("Language, country, locale and script do not stand in for each other."),
        BUILT_IN,
        N_("An observation has a country and a language tag; the entity has names by script."),
        (10, 23),
    ),
    Rule(
        16,
        N_("The languages in scope, and the reason for each, are stated beforehand."),
        REFUSED,
        N_("The freeze needs a reason for each language, and the list cannot change after it."),
        (12, 28),
    ),
    Rule(
        17,
        N_("Results are for the languages in scope, never for all languages."),
        BUILT_IN + CHECKED,
        N_("The card names its scope and what was not tested, and says if none is low-resource."),
        (11, 29, 30),
    ),
    Rule(
        18,
        N_("Unsupported languages stay out of the main score."),
        BUILT_IN,
        N_("A language below LS-3 (limited support) is reported alone, as experimental."),
    ),
    Rule(
        19,
        N_("Oversampling a language does not raise its weight."),
        BUILT_IN,
        N_("A language’s weight is its population, however many people were asked."),
        (13,),
    ),
    Rule(
        20,
        N_("Fairness observations in the population score return to population weights."),
        BUILT_IN,
        N_("The combined method weighs them with the Population Panel’s own groups."),
        (13,),
    ),
    Rule(
        21,
        N_("A multilingual person counts once."),
        REFUSED + BUILT_IN,
        N_("Fieldwork gives a person one weighted place. Any further place weighs nothing."),
        (24,),
    ),
    Rule(
        22,
        N_("No gap is laid on the product unless the prompts are equivalent."),
        ATTESTED + BUILT_IN,
        N_("A reviewer assesses the prompt gate, and attribution needs it passed."),
        (16,),
    ),
    Rule(
        23,
        N_("No low score is laid on the product alone before reference parity is assessed."),
        ATTESTED + BUILT_IN,
        N_("A reviewer assesses the reference gate, and attribution needs it passed."),
        (17, 18),
    ),
    Rule(
        24,
        N_("No verdict on a language is final without qualified judges."),
        REFUSED + ATTESTED,
        N_("Only qualified judges get answers, and an estimate needs the adjudication gate."),
        (19, 20),
    ),
    Rule(
        25,
        N_("The language of an answer is recorded apart from its accuracy."),
        REFUSED + CHECKED,
        N_("A rating needs it. An answer from a file fails if it lacks it."),
        (21, 22),
    ),
    Rule(
        26,
        N_("A real local difference is no unfairness."),
        REFUSED,
        N_("A difference counts as local only by citing a reference fact that applies there."),
        (25,),
    ),
    Rule(
        27,
        N_("An unexplained difference cannot be closed as style."),
        REFUSED,
        N_("A difference is explained by a reference fact, or stays open."),
        (26,),
    ),
    Rule(
        28,
        N_("The population score does not stand in for language fairness."),
        BUILT_IN,
        N_("The card sets the language floor beside it."),
        (15, 27),
    ),
    Rule(
        29,
        N_("The equal-language score is not presented as a population score."),
        BUILT_IN,
        N_("Each of the two is shown under its own name."),
        (14,),
    ),
    Rule(
        30,
        N_("Critical rates by language stand apart from the average."),
        BUILT_IN,
        N_("Each language shows its own."),
    ),
    Rule(
        31,
        N_("The four gate failures are separate statuses."),
        BUILT_IN,
        N_("Each language has a state for each gate."),
    ),
    Rule(
        32,
        N_("Participants are replaced for breaches of protocol only."),
        REFUSED + CHECKED,
        N_("The reasons are a closed list, and the card counts removals made after a verdict."),
    ),
    Rule(
        33,
        N_("An observation has one role and one weight, and any number of tags."),
        BUILT_IN,
        N_("Its panel is one field. Tags enter no figure."),
        (5,),
    ),
    Rule(
        34,
        N_("The records have an accountable owner."),
        REFUSED,
        N_("Neither a freeze nor a study’s files go through without one."),
    ),
)
RULES = {rule.id: rule for rule in _RULES}
