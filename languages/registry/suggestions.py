from panels.audits.models import Audit
from panels.method import cldr
from panels.method.vocabulary import ELIGIBLE

SUGGESTED = 40


def suggested_languages(audit: Audit) -> list[tuple[str, int]]:
    """Tags not yet in scope with their speakers in the eligible countries, or else in the world."""
    eligible = audit.country_set.filter(status__in=ELIGIBLE).values_list("code", "population")
    ranked = cldr.speakers_in(dict(eligible)) if eligible else cldr.languages_by_speakers()
    listed = {cldr.written_form(language.tag) for language in audit.language_set.all()}
    return [row for row in ranked if cldr.written_form(row[0]) not in listed][:SUGGESTED]
