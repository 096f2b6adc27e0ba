from collections import Counter
from dataclasses import replace

from panels.method.draws import Design
from panels.method.vocabulary import Frequency
from tests.panels.method.figures.made_up import study

FIVE_LANGUAGES = {
    ("US", "en"): 550_000,
    ("MX", "es"): 250_000,
    ("TR", "tr"): 100_000,
    ("KE", "sw"): 60_000,
    ("ET", "am"): 40_000,
}


def design(frame=FIVE_LANGUAGES, *, statuses=None, languages=None, frequencies=None, **options):
    registries = study([], frame, statuses=statuses, languages=languages)
    countries = dict(registries.countries)
    for code, frequency in (frequencies or {}).items():
        countries[code] = replace(countries[code], frequency=Frequency(frequency))
    return Design(
        countries=countries,
        languages=registries.languages,
        frame=registries.frame,
        **{"seed": "test"} | options,
    )


def people_by(key, slots, panel=None):
    people = Counter()
    for drawn in slots:
        if panel in (None, drawn.panel):
            people[getattr(drawn, key)] += drawn.people
    return people
