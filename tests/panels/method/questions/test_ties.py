from panels.method.ratios import first_at


def test_rounding_does_not_choose_between_languages_that_tie():
    scores = {"tr": 0.3249999999999999, "en": 0.6250000000000002, "de": 0.625, "fr": 0.325}
    assert (first_at(min, scores), first_at(max, scores)) == ("fr", "de")
