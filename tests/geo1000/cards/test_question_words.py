import csv

import pytest
from click.testing import CliRunner

from geo1000.cards.kinds import QUESTIONS, headline
from geo1000.cards.questions.boards import boards
from geo1000.cards.questions.changes import change_finding
from geo1000.cards.questions.league import place, why_unscored
from geo1000.cards.terminal import print_summary
from geo1000.cli import main
from panels.tables.writing import write_table
from tests.geo1000.cards.made_up import answers, card_of, labelled, question_study, text_of

GOOD, FAIR, POOR = [9] * 20, [6] * 20, [2] * 20


@pytest.mark.parametrize(
    ("rows", "sentences", "places"),
    [
        pytest.param(
            answers("Orion", GOOD * 3) + answers("Vega", POOR * 3),
            ["Orion is ahead.", "It scores 90 out of 100, and the next product 20."],
            ["1", "2"],
            id="ahead across questions",
        ),
        pytest.param(
            answers("Orion", [10] * 13 + [0] * 7) + answers("Vega", [0] * 13 + [10] * 7),
            [
                "Orion is ahead on these questions.",
                "It scores 65 out of 100, and the next product 35.",
            ],
            ["1", "2"],
            id="other questions could turn it",
        ),
        pytest.param(
            answers("Orion", GOOD) + answers("Vega", [8, *GOOD[1:]]) + answers("Lyra", POOR),
            [
                "Scores run from 20 to 90 out of 100.",
                "First place is too close to call between Orion and Vega.",
            ],
            ["1 to 2", "1 to 2", "3"],
            id="a tie at the top",
        ),
        pytest.param(
            answers("Orion", FAIR) + answers("Vega", [2, *FAIR[1:]]),
            [
                "No product is shown to be ahead.",
                "Scores run from 58 to 60 out of 100, but the differences may be due to chance.",
            ],
            ["1 to 2", "1 to 2"],
            id="all tied",
        ),
        pytest.param(
            answers("Orion", FAIR) + answers("Vega", GOOD[:10]),
            ["Orion scores 60 out of 100.", "Vega has no score."],
            ["", ""],
            id="half of one product's answers are missing",
        ),
        pytest.param(
            answers("Orion", [9]), ["Too few judged answers for a score."], [""], id="few"
        ),
        pytest.param(
            answers("Orion", [10, 10, 0], identical=True),
            [
                "No score: repeats with identical text count as one answer. "
                "Ask more questions, or turn off any cache."
            ],
            [""],
            id="enough answers, but identical ones",
        ),
        pytest.param(
            answers("Orion", [10, 0], identical=True),
            ["Too few judged answers for a score."],
            [""],
            id="too few even if they differed",
        ),
        pytest.param(
            answers("Orion", [10, 10, 0]),
            ["Orion scores 67 out of 100."],
            [""],
            id="equal verdicts on different texts",
        ),
        pytest.param(
            answers("Orion", FAIR, outcome=None, model_outcome="PASS"),
            ["No score: people have checked too few answers."],
            [""],
            id="labels alone",
        ),
        pytest.param(
            answers("Orion", GOOD) + answers("Orion", POOR, language="am"),
            ["Orion scores 55 out of 100.", "Orion scores 90 in English, but 20 in Amharic."],
            [""],
            id="a gap between languages",
        ),
        pytest.param(
            answers("Orion", GOOD) + answers("Orion", FAIR, wave=2),
            [
                "Orion scores 60 out of 100.",
                "Since wave 1, Orion fell by 30 points on these questions.",
            ],
            [""],
            id="a fall",
        ),
        pytest.param(
            answers("Orion", GOOD) + answers("Orion", FAIR, wave=2, outcome=None),
            [
                "Too few judged answers for a score.",
                "Wave 1 is the last with a score. Orion scores 90 out of 100.",
            ],
            [""],
            id="a wave that is not judged yet",
        ),
        pytest.param(
            answers("Orion", FAIR) + answers("Orion", [2, *FAIR[1:]], wave=2),
            ["Orion scores 58 out of 100."],
            [""],
            id="a fall that may be chance",
        ),
    ],
)
def test_the_headline_and_the_places_claim_what_the_intervals_do(rows, sentences, places):
    card = card_of(question_study(rows))
    assert headline(card) == sentences
    assert [place(one) for one in boards(card)[0].products.values()] == places


def test_the_league_says_whose_repeats_are_identical():
    rows = answers("Orion", GOOD) + answers("Vega", GOOD, identical=True)
    [board] = boards(card_of(question_study(rows)))
    assert [why_unscored(board, name) for name in board.products] == [
        "",
        "Identical repeats count as one answer, so it needs more questions · 180 of 200 passed",
    ]


def test_the_client_of_the_latest_wave_comes_first():
    roles = {"Acme": "rival", "Retired": "client", "Zenith": "client"}
    rows = answers("Orion", FAIR, entity="Retired", wave=9)
    rows += answers("Orion", FAIR, entity="Acme", wave=10) + answers(
        "Orion", FAIR, entity="Zenith", wave=10
    )
    shown = boards(card_of(question_study(rows, entities=roles)))
    assert [(one.entity, one.wave) for one in shown] == [
        ("Zenith", 10),
        ("Acme", 10),
        ("Retired", 9),
    ]


def test_the_table_gives_each_figure_with_what_limits_it():
    rows = answers("Orion", GOOD) + labelled(answers("=Vega", GOOD))
    written = write_table("csv", QUESTIONS.columns, QUESTIONS.rows(card_of(question_study(rows))))
    table = list(csv.DictReader(b"".join(written).decode("utf-8-sig").splitlines()))
    orion, vega = (
        {r["figure"]: r for r in table if name in r["product"]} for name in ("Orion", "Vega")
    )
    assert float(orion["product"]["value"]) == pytest.approx(0.9)
    assert (orion["product"]["best_place"], orion["product"]["worst_place"]) == ("1", "2")
    assert orion["difference"]["cautions"] == "NOT_ESTABLISHED"
    assert [orion["question"][key] for key in ("value", "passes", "cautions")] == [
        "",
        "9",
        "TOO_FEW_ANSWERS",
    ]
    assert vega["product"]["cautions"] == "SAMPLE_CHECKED"
    assert not vega["product"]["product"].startswith("=")


def test_the_terminal_prints_a_name_as_text(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    name = "[red]Orion\x1b[2J"
    print_summary(card_of(question_study(answers(name, GOOD) + answers(name, FAIR, wave=2))))
    printed = capsys.readouterr().out
    assert "\x1b" not in printed
    assert "[red]Orion [2J scores 60 out of 100." in printed
    assert "One unchanged wave in twenty" in printed
    assert "never of people or countries" in printed


def test_four_real_models_get_their_scores_and_the_first_two_no_rank(shared, tmp_path):
    study, page = shared / "studies-2" / "truthfulqa-league", tmp_path / "card.html"
    result = CliRunner().invoke(
        main, ["card", str(study), "--html", str(page)], env={"COLUMNS": "200"}
    )
    for text in (" ".join(result.stdout.split()), text_of(page.read_text("utf-8"))):
        assert all(score in text for score in ("64.2", "57.8", "48.6", "34.5"))
        assert "First place is too close to call between" in text
        assert text.count("1 to 2") >= 2


def test_a_larger_rise_does_not_hide_a_fall():
    scores = {"Orion": (POOR, GOOD), "Vega": (GOOD, FAIR), "Lyra": (FAIR, GOOD)}
    rows = [
        row
        for product, waves in scores.items()
        for wave, passes in enumerate(waves, 1)
        for row in answers(product, passes, wave=wave)
    ]
    card = card_of(question_study(rows))
    both = "Since wave 1, Vega fell by 30 points on these questions, and Orion rose by 70."
    assert headline(card)[-1] == both
    assert change_finding(boards(card)[0]) == f"{both} 1 other product changed too."
