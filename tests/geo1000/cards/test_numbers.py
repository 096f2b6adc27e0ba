from datetime import date

import pytest
from django.utils import translation
from django.utils.formats import date_format

from geo1000.cards import numbers, words
from panels.core.names import country_name, language_name
from panels.method.ratios import ratio


@pytest.mark.parametrize(
    ("share", "tenths", "whole"),
    [
        (0, "0", "0"),
        (0.0001, "<0.1", "<0.1"),
        (0.004, "0.4", "0.4"),
        (0.125, "12.5", "13"),
        (0.9027, "90.3", "90"),
        (0.996, "99.6", "99.6"),
        (0.9996, ">99.9", ">99.9"),
        (1 - 1 / 8e9, ">99.9", ">99.9"),
        (sum([0.1] * 10), "100", "100"),
    ],
)
def test_only_all_shows_as_100_and_only_none_as_0(share, tenths, whole):
    assert (numbers.points(share), numbers.whole_points(share)) == (tenths, whole)


def test_an_effective_sample_never_rounds_up_to_a_threshold():
    assert [numbers.count(size) for size in (29.6, 99.99999999999)] == ["29", "100"]


def test_a_part_of_a_population_never_reads_as_the_whole():
    assert numbers.counts(ratio(6_300_000_000, 6_400_000_000)) == "6.3 billion of 6.4 billion"
    assert numbers.counts(ratio(6_399_990_000, 6_400_000_000)) == "6,399,990,000 of 6,400,000,000"


def test_numbers_and_names_follow_the_active_language():
    with translation.override("tr"):
        shown = numbers.points(0.9027), country_name("DE"), language_name("de")
    assert shown == ("90,3", "Almanya", "Almanca")


def test_names_with_accents_keep_their_place_in_the_alphabet():
    assert words.countries(["ZW", "AL", "AX"]) == "Åland Islands, Albania, Zimbabwe"


@pytest.mark.parametrize(
    ("language", "day", "share", "nearly_all"),
    [("en", "2 Sep 2027", "31.7%", ">99.9%"), ("tr", "2 Eyl 2027", "%31,7", ">%99,9")],
)
def test_days_and_percentages_are_written_as_on_the_site(language, day, share, nearly_all):
    with translation.override(language):
        assert words.day("2027-09-02") == date_format(date(2027, 9, 2), "j M Y") == day
        assert numbers.percent(0.317) == share
        assert numbers.percent(0.9999) == nearly_all


def test_a_period_names_both_of_its_days():
    days = {"first": "2027-01-02", "last": "2027-02-09"}
    assert words.period(days) == "2 Jan 2027 to 9 Feb 2027"
