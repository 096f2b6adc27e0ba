"""The languages in scope, as the method takes them."""

from panels.audits.models import Audit
from panels.method import study
from panels.method.vocabulary import LanguageSet, Support


def study_languages(audit: Audit) -> dict[str, study.Language]:
    """By tag. Gates are no part of the design, so all stand as not assessed."""
    return {
        language.tag: study.Language(
            Support(language.support),
            tuple(map(LanguageSet, language.sets)),
            language.reason,
            language.domain,
            repeats=language.repeats,
            judged=language.judged,
        )
        for language in audit.language_set.all()
    }
