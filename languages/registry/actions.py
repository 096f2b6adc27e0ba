import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.design import drafts
from panels.audits.models import Audit, DesignRecord, Language
from panels.audits.questions.additions import new_language
from panels.core import editing
from panels.core.models import User
from panels.method import cldr
from panels.method.names import language_tag
from panels.method.vocabulary import ELIGIBLE
from panels.tables.faults import Unreadable, translated

MOST_LANGUAGES = 500
# Commas part languages, except inside brackets: "Chinese (Traditional, Taiwan)" is one.
NAME = re.compile(r"(?:[^,;\t\r\n(]|\([^()\r\n]*\)?)+")
SUGGESTED = 40


def split_names(text: str) -> list[str]:
    return [name.strip() for name in NAME.findall(text) if name.strip()]


def add_languages(
    audit: Audit, names: Sequence[str], values: dict[str, Any], *, actor: User
) -> list[Language]:
    """Add languages by name or tag, all with the same `values`. Those in scope stay as they are."""
    with drafts.designing(audit, "language", actor=actor, rule=Language.rule):
        listed = set(audit.language_set.values_list("tag", flat=True))
        if not names:
            raise ValidationError({"languages": _("Name or tick at least one language.")})
        if len(listed | set(names)) > MOST_LANGUAGES:
            message = _("An audit has at most %(most)s languages.") % {"most": MOST_LANGUAGES}
            raise ValidationError({"languages": message})
        new = [_language(audit, tag, values) for tag in _tags(names) if tag not in listed]
        drafts.store_all(new, actor=actor)
    return new


def edit_languages(
    audit: Audit, languages: Sequence[Language], changes: dict[str, Any], *, actor: User
) -> None:
    with drafts.designing(audit, "language", actor=actor, rule=Language.rule):
        drafts.require_selection(languages, changes)
        for language in languages:
            for field, value in changes.items():
                setattr(language, field, value)
        drafts.store_all(languages, actor=actor)


def remove_language(language: Language, *, actor: User) -> None:
    with drafts.designing(language.audit, "language", actor=actor, rule=Language.rule):
        for _model, records in groupby((*records_in(language), language), type):
            editing.delete_all(list(records), actor=actor)


def records_in(language: Language) -> list[DesignRecord]:
    """What exists only for this language."""
    audit, tag = language.audit, language.tag
    return [
        *audit.prompttext_set.filter(language=tag).select_related("prompt"),
        *audit.referencefact_set.filter(language=tag),
        *audit.cell_set.filter(language=tag),
    ]


def _language(audit: Audit, tag: str, values: dict[str, Any]) -> Language:
    if audit.is_question_audit:
        return new_language(tag, audit=audit, **values)
    return Language(audit=audit, tag=tag, **values)


def _tags(names: Iterable[str]) -> list[str]:
    tags, faults = [], []
    for name in dict.fromkeys(names):
        try:
            tags.append(language_tag(name))
        except Unreadable as error:
            faults.append(f"“{name[:60]}”: {translated(error.remedy, _)}")
    if faults:
        raise ValidationError({"languages": faults})
    return list(dict.fromkeys(tags))


def suggested_languages(audit: Audit) -> list[tuple[str, int]]:
    """Tags not yet in scope with their speakers in the eligible countries, or else in the world."""
    eligible = audit.country_set.filter(status__in=ELIGIBLE).values_list("code", "population")
    ranked = cldr.speakers_in(dict(eligible)) if eligible else cldr.languages_by_speakers()
    listed = {cldr.written_form(language.tag) for language in audit.language_set.all()}
    return [row for row in ranked if cldr.written_form(row[0]) not in listed][:SUGGESTED]
