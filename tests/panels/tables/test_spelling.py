import random
import subprocess
import sys
import unicodedata

import pytest

from panels.tables import spelling

# Marks of several classes, letters that decompose into marks, and letters that compose.
SIGNS = "\u0301\u0316\u0327\u0344\u0f73\uff9e\u064e\u0651"
LETTERS = "aé ǖ!\u1100\u1161\u11a8ｶأ"


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_normalising_agrees_with_the_standard_library(form):
    chance = random.Random(1)
    for marks in (1, 10, 100):
        for _ in range(20):
            text = "".join(chance.choices(SIGNS * marks + LETTERS, k=500))
            assert spelling.normalize(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("أوريون", "اوريون"),
        ("أُورِيُون", "اوريــون"),
        ("مؤسسة", "موسسه"),
        ("Ｏｒｉｏｎ", "ori\u200bon"),
        ("İSTANBUL", "ıstanbul"),
    ],
)
def test_loose_spellings_meet(one, other):
    assert spelling.loose(one) == spelling.loose(other)


def test_loose_spelling_keeps_marks_that_make_another_word():
    assert spelling.loose("कम") != spelling.loose("काम")
    assert spelling.loose("año") != spelling.loose("ano")


def test_a_long_run_of_marks_does_not_hold_the_process():
    # A process of its own, because nothing interrupts the standard library's sort.
    script = r"""
from panels.tables import spelling
for marks in ("\u0301\u0316", "\u0f73", "\u0301\uff9e"):
    spelling.key("a" + marks * 300_000)
spelling.loose("a" + "\u0301\u200b\u0316" * 300_000)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=45)
