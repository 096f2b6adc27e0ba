"""The sentinel cycle of a stored audit: what its draws depend on."""

from dataclasses import replace

from panels.audits.design.scope import study_languages
from panels.audits.models import Audit, Language, Wave
from panels.countries.frame import current_frame
from panels.countries.registry import study_countries
from panels.method import study
from panels.method.draws import Design
from panels.method.draws.sentinel import countries_without_language
from panels.method.vocabulary import Frequency, PriorityFactor
from sentinels.models import Cycle, FrequencyRaise, Priority


def cycle_of(audit: Audit) -> Cycle:
    """The stored settings, or the defaults where the lead has changed none."""
    return Cycle.objects.filter(audit=audit).first() or Cycle(audit=audit)


def countries_in_force(audit: Audit) -> dict[str, study.Country]:
    """The registry, with the classes that amendments raised."""
    countries = dict(study_countries(audit))
    for raised in FrequencyRaise.objects.filter(audit=audit).order_by("pk"):
        frequency = Frequency(raised.frequency)
        countries[raised.country] = replace(countries[raised.country], frequency=frequency)
    return countries


def design_of(audit: Audit) -> Design:
    cycle, header, languages = cycle_of(audit), audit.header, study_languages(audit)
    targets = Language.objects.filter(audit=audit).values_list("tag", "fairness_target")
    return Design(
        seed=str(audit.seed),
        countries=study_countries(audit),
        languages=languages,
        frame=current_frame(audit),
        thresholds=header.thresholds,
        method=header.method,
        waves=Wave.objects.filter(audit=audit).count() or 1,
        people_per_wave=audit.people_per_wave,
        response_rate=audit.expected_response,
        fairness_target=audit.fairness_target,
        language_targets={tag: target for tag, target in targets if target is not None},
        period=cycle.period,
        people_per_visit=cycle.people_per_visit,
        people_per_incident_visit=cycle.people_per_incident_visit,
        priority_weights=_by_factor(cycle.priority_weights),
        priority_factors={
            priority.country: _by_factor(priority.factors)
            for priority in Priority.objects.filter(audit=audit)
        },
        # The language may have left the scope since it was chosen.
        fallback_language=cycle.fallback_language if cycle.fallback_language in languages else None,
    )


def unreachable(design: Design) -> list[str]:
    """The eligible countries for which there is no language to ask in."""
    return [] if design.fallback_language else countries_without_language(design)


def _by_factor(numbers: dict[str, float]) -> dict[PriorityFactor, float]:
    return {PriorityFactor(name): number for name, number in numbers.items()}
