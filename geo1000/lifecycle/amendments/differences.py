"""What each version of a design added, in words.

It is read from the records, since each version's whole design can run to megabytes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from uuid import UUID

from django.db.models import Count
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from panels.audits.models import Audit, DesignVersion
from panels.core.codes import meaning
from panels.core.names import country_name, language_name, some_names
from panels.fieldwork.models import Slot
from panels.method.vocabulary import Frequency, Panel

MOST_FACTS_LISTED = 50


@dataclass(frozen=True)
class Difference:
    subject: str
    after: str
    before: str = ""


ByVersion = Iterator[tuple[UUID | None, Difference]]


def versions_with_differences(audit: Audit) -> list[tuple[DesignVersion, list[Difference]]]:
    """Newest first."""
    versions = list(audit.versions.select_related("made_by", "timestamp").defer("design"))
    amendments = [version.pk for version in versions[1:]]
    found = defaultdict(list)
    if audit.is_question_audit:
        added = chain(_additions(audit), _facts(audit))
    else:
        added = chain(
            _classes(audit), _wordings(audit, amendments), _facts(audit), _slots(amendments)
        )
    for version, difference in added:
        found[version].append(difference)
    for version, difference in _reserves(audit, [one for one in amendments if one not in found]):
        found[version].append(difference)
    return [(version, found[version.pk]) for version in reversed(versions)]


def _additions(audit: Audit) -> ByVersion:
    """Questions by name alone, since their wordings go public only with a wave that used them."""
    for wave in audit.wave_set.exclude(amendment=None):
        days = (date_format(day, "j M Y") for day in (wave.starts_on, wave.ends_on))
        yield wave.amendment_id, Difference(str(wave), " – ".join(days))
    for subject, records in (
        (_("Products, from wave %(number)s"), audit.products),
        (_("Entities, from wave %(number)s"), audit.entities),
        (_("Languages, from wave %(number)s"), audit.language_set),
        (_("Questions, from wave %(number)s"), audit.prompt_set),
    ):
        names = defaultdict(list)
        for record in records.exclude(amendment=None):
            names[record.amendment_id, record.from_wave].append(str(record))
        for (version, number), added in names.items():
            yield version, Difference(subject % {"number": number}, some_names(added, str))
    texts = audit.prompttext_set.exclude(amendment=None).order_by("language")
    counted = texts.values_list("amendment", "language", "from_wave").annotate(Count("pk"))
    for version, tag, number, count in counted:
        named = {"language": language_name(tag), "number": number}
        subject = _("Wordings in %(language)s, from wave %(number)s") % named
        yield version, Difference(subject, f"+{count}")


def _classes(audit: Audit) -> ByVersion:
    in_force = dict(audit.country_set.values_list("code", "frequency"))
    for raised in audit.frequencyraise_set.order_by("pk"):
        named = {"country": country_name(raised.country), "from_wave": raised.from_wave}
        new, was = (
            str(meaning(Frequency(f))) for f in (raised.frequency, in_force[raised.country])
        )
        subject = _("%(country)s, from wave %(from_wave)s") % named
        yield raised.amendment_id, Difference(subject, new, was)
        in_force[raised.country] = raised.frequency


def _wordings(audit: Audit, amendments: Sequence[UUID]) -> ByVersion:
    mended = audit.prompttext_set.filter(amendment__in=amendments)
    related = audit.prompttext_set.filter(
        prompt__in=mended.values("prompt"), language__in=mended.values("language")
    )
    in_force: dict[tuple[int, str], str] = {}
    for text in related.order_by("pk"):
        place = (text.prompt_id, text.language)
        named = {"language": language_name(text.language), "from_wave": text.from_wave}
        subject = _("A prompt in %(language)s, from wave %(from_wave)s") % named
        yield text.amendment_id, Difference(subject, text.text, in_force.get(place, ""))
        in_force[place] = text.text


def _facts(audit: Audit) -> ByVersion:
    added = audit.referencefact_set.filter(amendment__isnull=False)
    rows = added.values_list("amendment", "statement", "supersedes__statement", "series")
    counts: Counter[UUID | None] = Counter()
    for version, new, wrong, series in rows:
        counts[version] += 1
        if counts[version] <= MOST_FACTS_LISTED:
            subject = _("A fact that changed") if series and not wrong else _("Reference fact")
            yield version, Difference(subject, new, wrong or "")
    for amendment, count in counts.items():
        if count > MOST_FACTS_LISTED:
            yield amendment, Difference(_("Further facts"), f"+{count - MOST_FACTS_LISTED}")


def _slots(amendments: Sequence[UUID]) -> ByVersion:
    added = Slot.objects.filter(amendment__in=amendments)
    counted = added.values_list("amendment", "panel", "country").annotate(Count("pk"))
    for version, panel, country, count in sorted(counted):
        subject = f"{country_name(country)}, {meaning(Panel(panel))}"
        yield version, Difference(subject, _("Slots: +%(count)s") % {"count": count})


def _reserves(audit: Audit, amendments: Sequence[UUID]) -> ByVersion:
    """These have no record, so they are looked for in the amendments that added none."""
    stated = audit.versions.filter(pk__in=amendments).values_list("pk", "design__added_reserves")
    names, seen = {"country": country_name, "language": language_name}, 0
    for version, rows in stated:
        for row in (rows or [])[seen:]:
            seen += 1
            where = [_("Wave %(number)s") % {"number": row["wave"]}]
            where += [name(row[key]) for key, name in names.items() if key in row]
            added = _("Reserves for each slot: +%(count)s") % row
            yield version, Difference(", ".join(where), added)
