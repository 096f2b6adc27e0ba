"""The demo's audit, from nothing to a design that is ready to freeze."""

from collections import defaultdict
from datetime import timedelta

from django.utils import timezone

from geo1000.demo import script
from geo1000.demo.script import ENTITY, VOICES, Size
from geo1000.lifecycle.starting.actions import start_audit
from languages.registry.actions import add_languages
from panels.audits.design import drafts
from panels.audits.design.defaults import WAVE_INTERVAL
from panels.audits.design.prompts import save_prompt
from panels.audits.models import Audit, ReferenceFact
from panels.audits.waves import schedule_waves
from panels.core.models import User
from panels.countries.models import Country
from panels.countries.registry import edit_countries
from panels.method.vocabulary import Eligibility, Frequency, LanguageSet, PriorityFactor
from sentinels.models import Cycle, Priority

SLUG = "demo"
CLOSED_WAVES = 2
RESPONSE = 0.9
# The fictional product reaches every territory but the smallest, which leaves about 190.
STATUS_FROM_POPULATION = {
    1_000_000: Eligibility.POPULATION,
    169_000: Eligibility.SENTINEL,
    100_000: Eligibility.RESTRICTED,
    0: Eligibility.OUTSIDE_REACH,
}


def design_audit(size: Size, lead: User) -> Audit:
    audit = Audit(
        slug=SLUG,
        name=f"Demo: {ENTITY} in {script.PRODUCT}",
        entity=ENTITY,
        product=script.PRODUCT,
        surface="web",
        plan="Free",
        owner="Example Audit Office",
        synthetic=True,
        seed=script.SEED,
        people_per_wave=size.people_per_wave,
        expected_response=RESPONSE,
        **size.thresholds,
    )
    start_audit(audit, actor=lead)
    audit.judging_guide = f"{script.NOTICE}\n\n{audit.judging_guide}"
    drafts.save_audit(audit, actor=lead)
    _schedule(audit, lead)
    _countries(audit, size, lead)
    _languages(audit, size, lead)
    _facts(audit, lead)
    return audit


def _schedule(audit: Audit, lead: User) -> None:
    """The wave that stays open starts today. No time is forged: all answers date from now."""
    waves, shift = list(audit.wave_set.all()), WAVE_INTERVAL * CLOSED_WAVES
    periods = [(wave.starts_on - shift, wave.ends_on - shift) for wave in waves]
    schedule_waves(audit, periods, drafts.joint_revision(waves), actor=lead)


def _countries(audit: Audit, size: Size, lead: User) -> None:
    by_status: defaultdict[Eligibility, list[Country]] = defaultdict(list)
    for country in audit.country_set.all():
        if size.countries is None or country.code in size.countries:
            least = max(least for least in STATUS_FROM_POPULATION if least <= country.population)
            by_status[STATUS_FROM_POPULATION[least]].append(country)
    for status, countries in by_status.items():
        edit_countries(audit, countries, {"status": status.value}, actor=lead)
    watched = audit.country_set.get(code=script.SMALL_COUNTRY)
    edit_countries(audit, [watched], {"frequency": Frequency.EVERY_WAVE.value}, actor=lead)
    factors = {PriorityFactor.MARKET.value: 1}
    drafts.save_record(Priority(audit=audit, country=watched.code, factors=factors), actor=lead)


def _languages(audit: Audit, size: Size, lead: User) -> None:
    for tag in size.languages:
        voice = VOICES[tag]
        sets, reason = [LanguageSet.CORE], "Among the most spoken languages"
        if voice.low_resource:
            sets, reason = [LanguageSet.LOW_RESOURCE], "Widely spoken, with little text online"
        values = {
            "support": voice.support,
            "sets": sets,
            "reason": reason,
            "fairness_target": size.people_per_language,
        }
        add_languages(audit, [tag], values, actor=lead)
    wordings = {tag: VOICES[tag].prompt.format(ENTITY) for tag in size.languages}
    save_prompt(audit.prompt_set.get(), wordings=wordings, actor=lead)
    drafts.save_record(Cycle(audit=audit, fallback_language=script.FALLBACK), actor=lead)


def _facts(audit: Audit, lead: User) -> None:
    limited_to = {script.MAKES: "", script.NO_BANK: "", script.LOCAL_FACT: script.LOCAL_COUNTRY}
    for statement, country in limited_to.items():
        fact = ReferenceFact(
            audit=audit,
            statement=statement,
            country=country,
            source="Invented for the demo",
            as_of=timezone.localdate() - timedelta(days=90),
        )
        drafts.save_record(fact, actor=lead)
