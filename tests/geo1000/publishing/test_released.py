"""A bundle of each card format that was released. They are never made again."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from geo1000.cards.standalone import standalone_page
from geo1000.publishing.bundle.verifying import verify
from panels.method.card_format import CARD_FORMAT


@pytest.mark.parametrize("number", range(1, CARD_FORMAT + 1))
def test_a_released_card_still_verifies_and_shows(number):
    bundle = Path(__file__).parent / "released" / f"format-{number}.zip"
    assert verify(bundle).faults == []
    with ZipFile(bundle) as archive:
        card = json.loads(archive.read("data/card.json"))
    assert card["format"] == number
    assert "Escalations" in standalone_page(card)
