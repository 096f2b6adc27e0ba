"""The standard's codes, each with its meaning."""

from enum import StrEnum
from typing import Self

from panels.tables.faults import N_


class Code(StrEnum):
    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.label = label
        return member


class StudyKind(Code):
    POPULATION = "population", N_("Population audit")
    QUESTIONS = "questions", N_("Question audit")


class EntityRole(Code):
    CLIENT = "client", N_("The client")
    RIVAL = "rival", N_("A rival")
    TOPIC = "topic", N_("A topic")


class Eligibility(Code):
    UNKNOWN = "CE-0", N_("Access unknown")
    OUTSIDE_REACH = "CE-1", N_("Outside native reach")
    RESTRICTED = "CE-2", N_("Restricted access")
    SENTINEL = "CE-3", N_("Eligible for sentinel observation")
    POPULATION = "CE-4", N_("Eligible for population estimation")
    COUNTRY_ESTIMATE = "CE-5", N_("Eligible for a country estimate")


class Frequency(Code):
    OUTSIDE_REACH = "SF-0", N_("Outside reach")
    ONCE = "SF-1", N_("Once a cycle")
    PERIODIC = "SF-2", N_("Periodic")
    EVERY_WAVE = "SF-3", N_("Every wave")
    INCIDENT = "SF-4", N_("Incident monitoring")


class PriorityFactor(Code):
    POPULATION = "POPULATION", N_("Eligible population")
    MARKET = "MARKET", N_("The entity's presence in the market")
    PAST_ERRORS = "PAST_ERRORS", N_("Earlier misrepresentation")
    HIGH_RISK = "HIGH_RISK", N_("Risk of harm to users")
    ACCESS_CHANGE = "ACCESS_CHANGE", N_("A change in access to the product")
    DISTINCT_LOCALE = "DISTINCT_LOCALE", N_("A language or locale found nowhere else")
    LOW_RESOURCE = "LOW_RESOURCE", N_("Use of low-resource languages")
    LEGAL_DIFFERENCE = "LEGAL_DIFFERENCE", N_("Legal or operational differences")
    TIME_UNOBSERVED = "TIME_UNOBSERVED", N_("Time since the last observation")


class Ladder(Code):
    NOT_OBSERVED = "CS-0", N_("Not observed")
    SINGLE = "CS-1", N_("Single observation")
    REPEATED = "CS-2", N_("Repeated observation")
    EXPLORATORY = "CS-3", N_("Exploratory sample")
    PROVISIONAL = "CS-4", N_("Provisional estimate")
    CANDIDATE = "CS-5", N_("Estimation candidate")


class ObservationStatus(Code):
    PASS = "OBSERVED_PASS", N_("A passing answer was seen")
    ISSUE = "OBSERVED_ISSUE", N_("An issue or a missing answer was seen")
    CRITICAL = "OBSERVED_CRITICAL_CANDIDATE", N_("A possible Critical error was seen")
    ACCESS_FAILURE = "ACCESS_FAILURE", N_("Access failed")
    INSUFFICIENT = "INSUFFICIENT_FOR_COUNTRY_ESTIMATE", N_("Too few people for a country estimate")


class Support(Code):
    UNKNOWN = "LS-0", N_("Support unknown")
    NOT_SUPPORTED = "LS-1", N_("Not supported")
    UNSUPPORTED = "LS-2", N_("Observed but unsupported")
    LIMITED = "LS-3", N_("Limited support")
    OFFICIAL = "LS-4", N_("Officially supported")
    AUDIT_ELIGIBLE = "LS-5", N_("Audit-eligible")


class LanguageSet(Code):
    CORE = "CORE", N_("Global core")
    MARKET = "MARKET", N_("Entity's market")
    PRODUCT_SUPPORT = "PRODUCT_SUPPORT", N_("Supported by the product")
    LOW_RESOURCE = "LOW_RESOURCE", N_("Low-resource")
    HIGH_RISK = "HIGH_RISK", N_("High-risk")
    EXPERIMENTAL = "EXPERIMENTAL", N_("Experimental")


class LanguageStatus(Code):
    NOT_TESTED = "NOT_TESTED", N_("Not tested")
    INSUFFICIENT = "INSUFFICIENT", N_("Too few people")
    EXPLORATORY = "EXPLORATORY", N_("Exploratory")
    ESTIMATE = "ESTIMATE", N_("Estimate")


class Obstacle(Code):
    """Why a score is withheld, is not an estimate, or is not compared."""

    EXPERIMENTAL = "EXPERIMENTAL", N_("Experimental language")
    NOT_TESTED = "NOT_TESTED", N_("Not tested")
    TOO_FEW_PEOPLE = "TOO_FEW_PEOPLE", N_("Too few people")
    TOO_FEW_ANSWERS = "TOO_FEW_ANSWERS", N_("Too few judged answers")
    TOO_FEW_CHECKS = "TOO_FEW_CHECKS", N_("Too few answers checked by people")
    LABELS_ONLY = "LABELS_ONLY", N_("Model-labelled, not checked")
    TOO_MANY_UNKNOWN = "TOO_MANY_UNKNOWN", N_("Too many answers without a verdict")
    UNWEIGHTED_LANGUAGE = "UNWEIGHTED_LANGUAGE", N_("A main language has no population")
    LOW_COVER = "LOW_COVER", N_("Too little of the population covered")
    ADJUDICATION_GATE = "ADJUDICATION_GATE", N_("Adjudication parity not shown")
    PROMPT_GATE = "PROMPT_GATE", N_("Prompts not equivalent")


class FixOwner(Code):
    ENTITY = "ENTITY", N_("The entity")
    PROVIDER = "PROVIDER", N_("The AI provider")
    BOTH = "BOTH", N_("The entity and the AI provider")
    AUDIT = "AUDIT", N_("The audit")


class Gate(Code):
    PROMPT = "prompt", N_("Prompt equivalence")
    REFERENCE = "reference", N_("Reference parity")
    MEASUREMENT = "measurement", N_("Measurement parity")
    ADJUDICATION = "adjudication", N_("Adjudication parity")


class GateState(Code):
    NOT_ASSESSED = "NOT_ASSESSED", N_("Not assessed")
    PASSED = "PASSED", N_("Passed")
    FAILED = "FAILED", N_("Failed")


class Panel(Code):
    POPULATION = "POPULATION", N_("Population")
    FAIRNESS = "FAIRNESS", N_("Language fairness")
    SENTINEL = "SENTINEL", N_("Country sentinel")
    REPLICATION = "REPLICATION", N_("Replication")
    TARGETED = "TARGETED", N_("Targeted sample")


class Outcome(Code):
    PASS = "PASS", N_("Pass")
    ISSUE = "ISSUE", N_("Issue")
    CRITICAL = "CRITICAL", N_("Critical")
    NO_ANSWER = "NO_ANSWER", N_("No answer")
    UNKNOWN = "UNKNOWN", N_("Unknown")
    ACCESS_FAILURE = "ACCESS_FAILURE", N_("Access failure")


class Party(Code):
    PRODUCT = "product", N_("The product’s vendor")
    ENTITY = "entity", N_("The entity")


class DisputeState(Code):
    UPHELD = "upheld", N_("Upheld")
    REJECTED = "rejected", N_("Not upheld")
    UNHEARD = "unheard", N_("Not heard, for lack of a fresh judge")
    LAPSED = "lapsed", N_("Lapsed")
    WAITING = "waiting", N_("Waits for a judge")


class ErrorKind(Code):
    IDENTITY = "IDENTITY", N_("Identity")
    FACT = "FACT", N_("Fact")
    SCOPE = "SCOPE", N_("Scope")
    TIME = "TIME", N_("Out of date")
    SOURCE = "SOURCE", N_("Source")
    RECOMMENDATION = "RECOMMENDATION", N_("Recommendation")
    OMISSION = "OMISSION", N_("Omission")
    LANGUAGE = "LANGUAGE", N_("Language or locale")
    REFERENCE = "REFERENCE", N_("Reference or prompt")


class Drift(Code):
    MATCHED = "MATCHED_LANGUAGE", N_("In the prompt's language")
    PARTIAL = "PARTIAL_CODE_SWITCH", N_("Partly in another language")
    UNREQUESTED = "UNREQUESTED_LANGUAGE_SWITCH", N_("Switched language unasked")
    UNUSABLE = "UNUSABLE_LANGUAGE_OUTPUT", N_("Unusable language")
    UNKNOWN = "UNKNOWN", N_("Cannot tell")


class Invalidity(Code):
    WRONG_COUNTRY = "WRONG_COUNTRY", N_("Wrong country")
    WRONG_PRODUCT = "WRONG_PRODUCT", N_("Wrong product")
    WRONG_PROMPT = "WRONG_PROMPT", N_("Wrong prompt")
    WRONG_LANGUAGE = "WRONG_LANGUAGE", N_("Asked in the wrong language")
    NOT_FIRST_OUTPUT = "NOT_FIRST_OUTPUT", N_("Not the first answer")
    INCOMPLETE_EVIDENCE = "INCOMPLETE_EVIDENCE", N_("Incomplete evidence")
    DUPLICATE = "DUPLICATE", N_("Duplicate")


class AlarmType(Code):
    ACCESS = "SA-1", N_("Access anomaly")
    ENTITY = "SA-2", N_("Entity anomaly")
    LANGUAGE = "SA-3", N_("Language or locale anomaly")
    FACT = "SA-4", N_("Material fact anomaly")
    CRITICAL = "SA-5", N_("Critical incident candidate")
    REFERENCE = "SA-6", N_("Reference or prompt anomaly")


class EscalationStep(Code):
    VALIDITY = "VALIDITY", N_("Validity check")
    RECODING = "RECODING", N_("Recoding the source")
    REPLICATION = "REPLICATION", N_("Independent replication")
    TARGETED = "TARGETED", N_("Targeted sample")
    DECISION = "DECISION", N_("Decision")
    EARLY_END = "EARLY_END", N_("Early end")


class AlarmSource(Code):
    PRODUCT = "PRODUCT", N_("The AI product")
    REFERENCE = "REFERENCE", N_("The reference facts")
    PROMPT = "PROMPT", N_("The prompt")
    PARTICIPANT = "PARTICIPANT", N_("The participant")
    ACCESS = "ACCESS", N_("Access to the product")


class AlarmEnding(Code):
    DECIDED = "DECIDED", N_("Decided by an escalation")
    LAPSED = "LAPSED", N_("No valid observation raises it any longer")
    AUDIT_FAULT = "AUDIT_FAULT", N_("Caused by the audit’s reference facts, prompt or participant")
    EXPLAINED = "EXPLAINED", N_("The cause is known, and needs no further sample")


class EventFinding(Code):
    NOT_CONFIRMED = "NOT_CONFIRMED", N_("Not confirmed")
    SINGLE_EVENT = "SINGLE_EVENT", N_("A single confirmed event")
    PATTERN = "PATTERN", N_("A repeated pattern")


class Method(Code):
    SEPARATE = "separate", N_("Fairness panel kept out of the population score")
    COMBINED = "combined", N_("Fairness panel reweighted into the population score")


class FrameSource(Code):
    SUPPLIED = "supplied", N_("Supplied or reviewed frame")
    CLDR = "cldr", N_("Unreviewed CLDR frame")


NO_COUNTRY = "ZZ"
ELIGIBLE = (Eligibility.SENTINEL, Eligibility.POPULATION, Eligibility.COUNTRY_ESTIMATE)
WEIGHTED = (Eligibility.POPULATION, Eligibility.COUNTRY_ESTIMATE)
MAIN = (Support.LIMITED, Support.OFFICIAL, Support.AUDIT_ELIGIBLE)
SURVEY_PANELS = (Panel.POPULATION, Panel.FAIRNESS)
HOME_PANELS = (*SURVEY_PANELS, Panel.TARGETED)
ANSWERS = (Outcome.PASS, Outcome.ISSUE, Outcome.CRITICAL)
SCORED = (*ANSWERS, Outcome.NO_ANSWER)
RESPONSES = (*SCORED, Outcome.UNKNOWN)

GATE_FAILURES = {
    Gate.PROMPT: "PROMPT_EQUIVALENCE_FAILURE",
    Gate.REFERENCE: "REFERENCE_LANGUAGE_GAP",
    Gate.MEASUREMENT: "MEASUREMENT_PARITY_FAILURE",
    Gate.ADJUDICATION: "ADJUDICATION_LANGUAGE_GAP",
}
