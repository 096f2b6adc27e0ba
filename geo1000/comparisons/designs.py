"""Where two sides were measured differently, so that a difference may not be the product's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from geo1000.cards import words
from geo1000.cards.headline import ignored_languages
from geo1000.publishing.models import PublishedCard
from geo1000.results.conduct import early_open
from panels.audits.models import Audit, PromptText, ReferenceFact
from panels.core.names import country_name, language_name, some_names
from panels.method.card import Card


class Subject(NamedTuple):
    """An audit's live figures, or one of its published versions."""

    audit: Audit
    published: PublishedCard | None = None

    @property
    def edition(self) -> str:
        if self.published:
            return _("Version %(version)s") % {"version": self.published.version}
        return _("Live figures")


def between_waves(audit: Audit, first: int, second: int) -> Iterator[str]:
    if not audit.has_own_records:
        yield _("This is a loaded study, so its prompts and facts cannot be checked for changes.")
        return
    amended = audit.prompttext_set.filter(from_wave__gt=1).values("language")
    asked = _asked(audit.prompttext_set.filter(language__in=amended), [first, second])
    if reworded := [tag for tag, versions in asked.items() if len(versions) > 1]:
        yield _("The prompts differ in: %(names)s.") % {
            "names": some_names(reworded, language_name)
        }
    if ReferenceFact.objects.filter(audit=audit, amendment__isnull=False).exists():
        yield _("The reference facts were amended during the cycle.")
    for wave in audit.wave_set.filter(number__in=[first, second]):
        if early_open(wave):
            yield _("%(wave)s was opened early.") % {"wave": wave}
        if wave.is_open:
            yield _("%(wave)s is still open, so its scores can change.") % {"wave": wave}
        elif wave.early_close_reason:
            yield _("%(wave)s was closed early.") % {"wave": wave}


def between_audits(
    subjects: Sequence[Subject], names: Sequence[str], cards: Sequence[Card]
) -> Iterator[str]:
    first, second = (subject.audit for subject in subjects)
    if first == second:
        yield _("Both sides share answers, so the intervals of their differences are too wide.")
    one, other = map(_facets, cards)
    for part in one:
        if one[part] != other[part]:
            message = _("%(part)s: “%(second)s” against “%(first)s”.")
            yield message % {"part": part, "first": one[part], "second": other[part]}
    yield from _scopes(*cards)
    if not (first.has_own_records and second.has_own_records):
        yield _("A loaded study has no record of its prompts, facts or chat conditions to check.")
    else:
        yield from _contents(first, second, *cards)
    for (audit, published), name, card in zip(subjects, names, cards, strict=True):
        if ignored := ignored_languages(card):
            yield f"{name}: {ignored}"
        if not published and audit.wave_set.under_way():
            yield _("“%(name)s” has an open wave, so its scores can change.") % {"name": name}
        elif published and published.status == PublishedCard.Status.WITHDRAWN:
            yield _("“%(name)s” was withdrawn.") % {"name": name}
        elif published and published.status == PublishedCard.Status.SUPERSEDED:
            yield _("“%(name)s” has been superseded.") % {"name": name}


def _facets(card: Card) -> dict[str, object]:
    header = card["header"]
    return {
        _("Entity"): header["entity"],
        _("Surface"): header["surface"] or _("Not recorded"),
        _("Method"): words.meaning(header["method"], "Method"),
        _("Number of waves"): len(card["waves"]),
        _("Dates"): words.period(card["measured"]),
        _("Data"): _("Synthetic") if header["synthetic"] else _("Real"),
    }


def _scopes(first: Card, second: Card) -> Iterator[str]:
    def differing(part: str, *keys: str) -> list[str]:
        def values(card: Any) -> Mapping[str, Any]:
            return {code: [row[key] for key in keys] for code, row in card[part]["rows"].items()}

        one, other = values(first), values(second)
        return [code for code in one.keys() | other.keys() if one.get(code) != other.get(code)]

    if tags := differing("languages", "main", "population"):
        message = _("The scope or the population differs for these languages: %(names)s.")
        yield message % {"names": some_names(tags, language_name)}
    if codes := differing("countries", "declared_status", "population"):
        message = _("The eligibility or the population differs for these countries: %(names)s.")
        yield message % {"names": some_names(codes, country_name)}
    if first["thresholds"] != second["thresholds"]:
        yield _("The thresholds differ.")
    if first["method_version"] != second["method_version"]:
        yield _("They have different versions of the method, whose intervals differ in width.")


def _contents(first: Audit, second: Audit, one: Card, other: Card) -> Iterator[str]:
    def facts(audit: Audit, card: Card) -> set[str]:
        version = card["record"]["design_version"]
        then = ReferenceFact.objects.filter(audit=audit).exclude(amendment__number__gt=version)
        current = then.exclude(superseded_by__in=then)
        limits = ("questions", "valid_from", "valid_until", "country", "language")
        return set(map(str, current.values_list("statement", *limits)))

    asked = [
        _asked(audit.prompttext_set.all(), card["waves"] or [1])
        for audit, card in ((first, one), (second, other))
    ]
    shared = one["languages"]["rows"].keys() & other["languages"]["rows"].keys()
    if tags := [tag for tag in shared if asked[0][tag] != asked[1][tag]]:
        yield _("The prompts differ in: %(names)s.") % {"names": some_names(tags, language_name)}
    if facts(first, one) != facts(second, other):
        yield _("The reference facts differ.")
    settings = (
        "plan",
        "new_chat",
        "signed_in",
        "memory",
        "web_search",
        "judging_guide",
        "criteria",
    )
    if names := [
        str(field.verbose_name)
        for field in Audit._meta.concrete_fields
        if field.name in settings and getattr(first, field.name) != getattr(second, field.name)
    ]:
        yield _("These settings differ: %(names)s.") % {"names": ", ".join(names)}


def _asked(texts: QuerySet[PromptText], waves: Iterable[int]) -> dict[str, set[tuple[str, ...]]]:
    """By language, each different list of wordings that these waves asked."""
    ordered = texts.filter(prompt__asked=True).order_by("prompt__position", "prompt_id", "pk")
    rows = list(ordered.values_list("language", "prompt", "from_wave", "text"))
    versions = defaultdict(set)
    for wave in waves:
        in_force: dict[str, dict[int, str]] = defaultdict(dict)
        for tag, prompt, from_wave, text in rows:
            if from_wave <= wave:
                in_force[tag][prompt] = text
        for tag, wordings in in_force.items():
            versions[tag].add(tuple(wordings.values()))
    return versions
