import re

import pycountry
import pytest

from panels.countries.world_map import Mark, world_map


def shown(drawing):
    return {mark.title for mark, *_ in drawing["outlines"] + drawing["dots"]}


def test_every_territory_can_be_shown():
    codes = {country.alpha_2 for country in pycountry.countries}
    codes |= {"XK", "AC", "CP", "CQ", "DG", "EA", "IC", "TA"}
    assert shown(world_map({code: Mark("any", code) for code in codes})) == codes


@pytest.mark.parametrize("code", ["TV", "MT", "SG", "XK"])
def test_a_small_state_gets_a_dot(code):
    assert len(world_map({code: Mark("any", code)})["dots"]) == 1


def test_a_territory_without_a_mark_is_only_background():
    drawing = world_map({"BR": Mark("any", "BR")})
    assert shown(drawing) == {"BR"}
    assert drawing["outlines"][0][1] not in drawing["background"]


def test_every_ring_is_one_that_a_browser_can_draw():
    assert re.fullmatch(r"(M\d+ \d+l-?\d+[ -]\d+([ -]\d+[ -]\d+)*z)+", world_map({})["background"])
