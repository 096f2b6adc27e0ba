"""What each version of a design added, in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from panels.audits.design.versions import additions
from panels.audits.models import Audit, DesignVersion
from panels.core.codes import meaning
from panels.core.names import country_name, language_name
from panels.method.vocabulary import Frequency, Panel

Row = dict[str, Any]


@dataclass(frozen=True)
class Difference:
    subject: str
    after: str
    before: str = ""


def versions_with_differences(audit: Audit) -> list[tuple[DesignVersion, list[Difference]]]:
    """Newest first."""
    versions = list(audit.versions.select_related("made_by", "timestamp"))
    return [
        (after, list(_differences(before, after)) if before else [])
        for before, after in zip([None, *versions], versions, strict=False)
    ][::-1]


def _differences(before: DesignVersion, after: DesignVersion) -> Iterator[Difference]:
    added, old = additions(before, after), before.design
    for row in added.get("frequency_raise", []):
        subject = _("%(country)s, from wave %(from_wave)s") % _named(row)
        earlier = [r for r in old["country"] if r["code"] == row["country"]]
        earlier += [r for r in old["frequency_raise"] if r["country"] == row["country"]]
        new, was = (str(meaning(Frequency(r["frequency"]))) for r in (row, earlier[-1]))
        yield Difference(subject, new, was)
    for row in added.get("prompt_text", []):
        subject = _("A prompt in %(language)s, from wave %(from_wave)s") % _named(row)
        wordings = {(r["prompt"], r["language"]): r["text"] for r in old["prompt_text"]}
        yield Difference(subject, row["text"], wordings.get((row["prompt"], row["language"]), ""))
    for row in added.get("reference_fact", []):
        statements = {r["id"]: r["statement"] for r in old["reference_fact"]}
        yield Difference(
            _("Reference fact"), row["statement"], statements.get(row["supersedes"], "")
        )
    for row in added.get("added_reserves", []):
        named = _named(row)
        where = [_("Wave %(number)s") % {"number": row["wave"]}]
        where += [named[name] for name in ("country", "language") if name in row]
        yield Difference(", ".join(where), _("Reserves for each slot: +%(count)s") % row)
    people: Counter[tuple[str, str]] = Counter()
    for row in added.get("slots", []):
        people[row["panel"], row["country"]] += row["people"]
    for (panel, country), count in people.items():
        subject = f"{country_name(country)}, {meaning(Panel(panel))}"
        yield Difference(subject, _("Slots: +%(count)s") % {"count": count})


def _named(row: Row) -> Row:
    names = {"country": country_name, "language": language_name}
    return row | {key: name(row[key]) for key, name in names.items() if key in row}
