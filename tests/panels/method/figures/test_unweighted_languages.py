import json

import pytest
from click.testing import CliRunner

from geo1000.cli import main


@pytest.fixture
def card_with(tmp_path):
    """Every answer from Britain passes, and none from Egypt does."""

    def run(language, support="LS-4", panel="POPULATION", frame=None):
        rows = [f"g{n},GB,en,POPULATION,PASS\ne{n},EG,{language},{panel},ISSUE" for n in range(50)]
        header = "".join(f'{name} = "A"\n' for name in ("name", "entity", "product", "owner"))
        files = {
            "study.toml": f"format = 1\n{header}",
            "countries.csv": "country,status\nGB,CE-4\nEG,CE-4\n",
            "languages.csv": f"language,support\nen,LS-4\n{language},{support}\n",
            "observations.csv": "\n".join(["id,country,language,panel,outcome", *rows]),
        }
        if frame:
            files["frame.csv"] = f"country,language,population\n{frame}\n"
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return CliRunner().invoke(main, ["card", str(tmp_path), "--json"], catch_exceptions=False)

    return run


@pytest.mark.parametrize("member", ["Standard Arabic", "arb"])
def test_a_member_language_scores_as_its_macrolanguage_does(card_with, member):
    score, expected = (json.loads(card_with(tag).stdout) for tag in (member, "Arabic"))
    assert score["population_score"] == pytest.approx(expected["population_score"])
    assert score["population_score"]["value"] < 0.5


@pytest.mark.parametrize(("language", "frame"), [("Gulf Arabic", None), ("ar", "GB,en,1000")])
def test_a_main_language_with_answers_and_no_population_is_refused(card_with, language, frame):
    refusal = card_with(language, frame=frame)
    assert refusal.exit_code == 2
    assert "Arabic is a main language, but has no population" in refusal.output


@pytest.mark.parametrize("weightless", [{"support": "LS-2"}, {"panel": "SENTINEL"}])
def test_answers_that_never_carry_weight_need_no_population(card_with, weightless):
    assert card_with("Gulf Arabic", **weightless).exit_code == 0
