"""Where the full bundle holds each item of evidence. A population audit's are those of §44."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.models import Audit


class Item(NamedTuple):
    name: StrOrPromise
    file: str
    part: str = ""


CARD, DESIGN, SLOTS = "card.json", "design/v1.json", "evidence/slot.csv"
GATES = "evidence/historical_gate_assessment.csv"

OF_A_POPULATION_AUDIT = (
    Item(_("AI product and user surface"), "study.toml", "product, surface"),
    Item(_("Native Reach country registry"), "countries.csv"),
    Item(_("Number of eligible countries"), CARD, "countries.eligible"),
    Item(_("Countries' access statuses"), "countries.csv", "status"),
    Item(_("Population Panel allocation by country"), SLOTS, "panel = POPULATION"),
    Item(_("Country Sentinel universe"), CARD, "countries.rows"),
    Item(_("Sentinel cycle"), DESIGN, "cycle, wave, priority"),
    Item(_("Sentinel frequency classes"), "countries.csv", "frequency"),
    Item(_("Assignment of countries to waves"), DESIGN, "slots"),
    Item(_("Assignment of languages to countries"), SLOTS, "country, language"),
    Item(_("Sentinel main and reserve lists"), "evidence/assignment.csv", "rank"),
    Item(_("Observation results by country"), "observations.csv"),
    Item(_("Sentinel alarms"), "evidence/alarm.csv"),
    Item(_("Escalation records"), "evidence/step.csv"),
    Item(_("Targeted country samples"), SLOTS, "panel = TARGETED"),
    Item(_("Country observation coverage"), CARD, "countries.observation_coverage"),
    Item(_("Population-weighted country coverage"), CARD, "countries.population_coverage"),
    Item(_("Country estimation coverage"), CARD, "countries.estimation_coverage"),
    Item(_("Registry of the languages in scope"), "languages.csv"),
    Item(_("Languages' support statuses"), "languages.csv", "support"),
    Item(_("Scripts and locales"), DESIGN, "language, entity_name"),
    Item(_("Main sample sizes by language"), SLOTS, "panel = POPULATION"),
    Item(_("Language Fairness oversample sizes"), SLOTS, "panel = FAIRNESS"),
    Item(_("Languages' population weights"), "frame.csv", "population"),
    Item(_("Multilingual participants"), "observations.csv", "participant, language"),
    Item(_("Prompt equivalence records"), GATES, "gate = prompt"),
    Item(_("Reference parity records"), GATES, "gate = reference"),
    Item(_("Measurement parity records"), GATES, "gate = measurement"),
    Item(_("Local judges' qualifications"), "evidence/declaration.csv"),
    Item(_("Results by language"), CARD, "languages.rows"),
    Item(_("Critical error rates by language"), CARD, "languages.rows: critical_rate"),
    Item(_("Answer-language drift"), "observations.csv", "drift"),
    Item(_("Measures of language inequality"), CARD, "languages.floor, languages.gap"),
    Item(_("Languages not tested"), CARD, "languages.not_tested"),
    Item(
        _("Equal-language and population-weighted results"),
        CARD,
        "languages.equal_language_score, population_score",
    ),
    Item(_("Panel weights"), "evidence/weights.csv"),
    Item(_("Checks against counting twice"), "evidence/assignment.csv", "weighted"),
    Item(_("Public result card"), "evidence/published_card.csv"),
    Item(_("Panel versions"), "evidence/design_version.csv"),
    Item(_("Accountable person or organisation"), "study.toml", "owner"),
)
OF_A_QUESTION_AUDIT = (
    Item(_("Products, entities, languages and waves"), DESIGN),
    Item(_("Wordings and reference facts"), "design/texts.json"),
    Item(_("Every planned answer and its verdict"), "observations.csv"),
    Item(_("How and when each answer arrived"), "evidence/observation.csv"),
    Item(_("Answers and the links that they cite"), "evidence/observation_text.csv"),
    Item(_("Ratings"), "evidence/rating.csv"),
    Item(_("Local judges' qualifications"), "evidence/declaration.csv"),
    Item(_("Language gates"), GATES),
    Item(_("Results by wave, entity and product"), CARD, "waves"),
    Item(_("Public result card"), "evidence/published_card.csv"),
    Item(_("Versions of the design"), "evidence/design_version.csv"),
    Item(_("Accountable person or organisation"), "study.toml", "owner"),
)


def items_of(audit: Audit) -> tuple[Item, ...]:
    return OF_A_QUESTION_AUDIT if audit.is_question_audit else OF_A_POPULATION_AUDIT
