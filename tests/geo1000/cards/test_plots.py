import pytest
from hypothesis import given
from hypothesis import strategies as st

from geo1000.cards.plots import Axis, Cell, Point, Trend


@pytest.mark.parametrize(
    ("low", "value", "high", "shade"),
    [
        (0.10, 0.30, 0.49, "under-50"),
        (0.10, 0.30, 0.51, "under-75"),
        (0.10, 0.30, 0.76, "around-75"),
        (0.74, 0.99, 1.00, "around-75"),
        (0.76, 0.99, 1.00, "over-75"),
        (0.91, 0.95, 1.00, "over-90"),
    ],
)
def test_a_colour_says_only_what_the_whole_interval_does(low, value, high, shade):
    assert Cell({"low": low, "value": value, "high": high}).shade == shade


@given(st.lists(st.floats(-1, 1), min_size=1))
def test_an_axis_of_differences_holds_them_all_around_zero(shares):
    axis = Axis.of_differences(shares)
    assert all(0 <= axis.place(share) <= 1 for share in shares)
    assert ("50.0%", "0") in axis.ticks


def test_a_trend_joins_only_scores_and_colours_only_an_established_change():
    score = {"low": 0.6, "value": 0.7, "high": 0.8}
    points = [
        Point(1, score),
        Point(2, score, {"low": -0.01, "value": 0.2, "high": 0.4}),
        Point(3, score, {"low": -0.3, "value": -0.2, "high": -0.01}),
        Point(4, None),
        Point(5, score),
    ]
    (panel,) = Trend({"Orion AI": points}).panels
    steps = [(later["point"].wave, later["direction"]) for _earlier, later in panel["steps"]]
    assert steps == [(2, ""), (3, "down")]
