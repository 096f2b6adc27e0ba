from pathlib import Path

ROOT = Path(__file__).parents[1]
STUDIES = ROOT / "tests" / "studies"
SECOND_STUDIES = ROOT / "tests" / "studies-2"  # of format 2
