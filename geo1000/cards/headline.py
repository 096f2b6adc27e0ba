"""What a card finds, in sentences that are true whichever figures are missing."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from geo1000.cards.numbers import apart, count, interval, points, whole_points
from geo1000.cards.words import marked_up
from panels.core.names import language_name, some_names
from panels.method.card import AnyCard, Card, is_question_card
from panels.method.figures.languages import LanguageFigures
from panels.method.figures.unweighted_languages import unweighted_on_card
from panels.method.ratios import TOLERANCE
from panels.method.vocabulary import Obstacle


def subject(card: Card) -> str:
    question = _("How accurately does <bdi>%(product)s</bdi> describe <bdi>%(entity)s</bdi>?")
    return marked_up(question, **card["header"])


def headline(card: Card) -> list[str]:
    """The main finding first, then whatever must be read with it."""
    if not card["counts"]["observations"]:
        return [_("Nothing has been observed, so there is no score.")]
    languages = card["languages"]
    if contrast := _contrast(card):
        sentences = [contrast]
    else:
        sentences = [_overall(card), _between_languages(languages)]
    if lower := _lower_and_uncompared(card):
        sentences.append(lower)
    if ignored := ignored_languages(card):
        sentences.insert(1, ignored)
    return sentences


def ignored_languages(card: AnyCard) -> str:
    """Only a card that was published before such a score was withheld has any."""
    if is_question_card(card):
        return ""
    if not (card["population_score"] and (tags := unweighted_on_card(card))):
        return ""
    sentence = _("The overall score ignores %(names)s, for which the frame has no population.")
    return sentence % {"names": some_names(tags, language_name)}


def unattributed(card: Card) -> str:
    conduct = card["record"].get("conduct") or {}
    if not (slots := conduct.get("unattributed_slots")):
        return ""
    auditors = conduct.get("unattributed_auditors", 0)
    return ngettext(
        "%(auditors)s auditor filled %(slots)s of the slots without recording who asked. Each of "
        "these slots counts as a person. If the auditor asked, there are fewer people and the "
        "intervals are too narrow.",
        "%(auditors)s auditors filled %(slots)s of the slots without recording who asked. Each of "
        "these slots counts as a person. If the auditors asked, there are fewer people and the "
        "intervals are too narrow.",
        auditors,
    ) % {"auditors": count(auditors), "slots": count(slots)}


def _contrast(card: Card) -> str | None:
    """To say "but" takes a full score, an established gap and a visibly lower floor."""
    score, basis, languages = card["population_score"], card["population_basis"], card["languages"]
    floor, gap, lowest = languages["floor"], languages["gap"], languages["lowest"]
    if not (score and floor and gap and lowest) or basis["partial"] or basis["exploratory"]:
        return None
    looks_equal = whole_points(floor["value"]) == whole_points(score["value"])
    if not gap["established"] or floor["value"] > score["value"] or looks_equal:
        return None
    return _("%(score)s out of 100 overall, but %(floor)s in %(language)s.") % {
        "score": whole_points(score["value"]),
        "floor": whole_points(floor["value"]),
        "language": language_name(lowest),
    }


def _overall(card: Card) -> str:
    score, basis = card["population_score"], card["population_basis"]
    if not score:
        if basis["withheld"] == Obstacle.UNWEIGHTED_LANGUAGE:
            return _("No overall score: a main language has no population.")
        if basis["withheld"] == Obstacle.TOO_FEW_CHECKS:
            return _("No overall score: people have checked too few answers.")
        if card["population_unknown_range"]:
            return _("No overall score: too many answers lack a verdict.")
        return _("Too few people for an overall score.")
    if basis["partial"] and basis["exploratory"]:
        sentence = _("A partial, exploratory score of %(score)s out of 100.")
    elif basis["partial"]:
        sentence = _("A partial score of %(score)s out of 100.")
    elif basis["exploratory"]:
        sentence = _("An exploratory score of %(score)s out of 100.")
    else:
        sentence = _("%(score)s out of 100 overall.")
    return sentence % {"score": whole_points(score["value"])}


def _between_languages(languages: LanguageFigures) -> str:
    gap, lowest, highest = languages["gap"], languages["lowest"], languages["highest"]
    if languages["in_scope"] == 1:
        only = language_name(next(iter(languages["rows"])))
        return _("%(language)s is the only language in scope.") % {"language": only}
    if not (gap and lowest and highest):
        return _("The evidence does not allow languages to be compared.")
    scores = _scores(languages)
    if points(scores[lowest]) == points(scores[highest]):
        return _("No gap is established between the compared languages.")
    if not gap["established"]:
        return _(
            "Of the compared languages %(language)s is lowest, at %(score)s, "
            "but the gap may be due to chance."
        ) % {"language": language_name(lowest), "score": apart(scores[lowest], scores[highest])}
    return _("Compared languages range from %(low)s in %(lowest)s to %(high)s in %(highest)s.") % {
        "low": apart(scores[lowest], scores[highest]),
        "lowest": language_name(lowest),
        "high": apart(scores[highest], scores[lowest]),
        "highest": language_name(highest),
    }


def _lower_and_uncompared(card: Card) -> str | None:
    """Names the lowest score of all, where the floor would hide it or there is no floor."""
    languages = card["languages"]
    scores = _scores(languages)
    if not scores or languages["in_scope"] == 1:
        return None
    lowest = min(scores, key=scores.__getitem__)
    level = languages["floor"] or card["population_score"]
    others = level["value"] if level else max(scores.values())
    if scores[lowest] > others - TOLERANCE:
        return None
    if languages["floor"]:
        sentence = _("%(language)s scores lower, at %(score)s, but is left out of the comparison.")
    else:
        sentence = _("The lowest score seen is %(score)s, in %(language)s.")
    return sentence % {"language": language_name(lowest), "score": apart(scores[lowest], others)}


def language_finding(card: Card) -> str:
    """The title of the language chart."""
    languages = card["languages"]
    gap, lowest, highest = languages["gap"], languages["lowest"], languages["highest"]
    if not _scores(languages):
        return _("No language has a score.")
    if not (gap and lowest and highest) or lowest == highest:
        return _between_languages(languages)
    if gap["established"]:
        finding = _("%(lowest)s trails %(highest)s by %(gap)s points (95%% interval %(interval)s).")
    else:
        finding = _(
            "The gap of %(gap)s points from %(lowest)s to %(highest)s may be due to chance "
            "(95%% interval %(interval)s)."
        )
    return finding % {
        "lowest": language_name(lowest),
        "highest": language_name(highest),
        "gap": points(gap["value"]),
        "interval": interval(gap),
    }


def country_finding(card: Card) -> str:
    """The title of the map."""
    countries = card["countries"]
    if not countries["eligible"]:
        if (
            countries["outside_native_reach"]
            + countries["restricted"]
            + countries["access_unknown"]
        ):
            return _("No country is eligible.")
        return _("Countries were not measured.")
    observed = countries["observation_coverage"]["numerator"]
    estimated = countries["estimation_coverage"]["numerator"]
    if not observed:
        return _("No eligible country has been observed.")
    if estimated:
        finding = _(
            "Observed in %(observed)s of %(eligible)s eligible countries, "
            "with enough evidence for an estimate in %(estimated)s."
        )
    else:
        finding = _(
            "Observed in %(observed)s of %(eligible)s eligible countries, "
            "but none has enough evidence for an estimate."
        )
    return finding % {
        "observed": observed,
        "eligible": countries["eligible"],
        "estimated": estimated,
    }


def gate_finding(languages: Mapping[str, Any]) -> str:
    rows = languages.values()
    passed = sum(row["attribution"]["to_product"] for row in rows)
    if not passed:
        return _("No language passed all four gates, so no shortfall is put down to the product.")
    if passed == len(rows):
        return _("Every language passed all four gates, so a shortfall is the product’s to fix.")
    return _(
        "%(passed)s of %(all)s languages passed all four gates. "
        "Only their shortfall is put down to the product."
    ) % {"passed": count(passed), "all": count(len(rows))}


def _scores(languages: LanguageFigures) -> dict[str, float]:
    return {tag: row["score"]["value"] for tag, row in languages["rows"].items() if row["score"]}
