"""`geo1000 run` on an empty data folder, against Inspect, from a server that takes 200 ms.

The peer runs when GEO1000_INSPECT_PYTHON names the Python of an environment that has inspect-ai
and openai.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.answers import judged_answers
from benchmarks.harness import (
    GEO1000,
    Comparison,
    Measure,
    Settings,
    Target,
    require_same,
    run_process,
)
from tests.providers.server import ProviderServer

TASK = Path(__file__).with_name("peers") / "collect_inspect.py"
ANSWERS, REPEATS, DELAY = 2_000, 4, 0.2
TARGETS = {64: Target(faster=3), 256: Target(faster=5)}
GROWTH = 10
SETTINGS = """
name = "Benchmark"
owner = "Example Audit Office"
languages = ["en"]
repeats = {repeats}

[[entities]]
name = "Example Instruments"

[[products]]
name = "Orion AI"
provider = "compatible"
model = "m"
base_url = "{url}"
concurrency = {concurrency}
price = {{input = 1, output = 2}}
"""


def run(settings: Settings) -> Iterator[Comparison]:
    python = os.environ.get("GEO1000_INSPECT_PYTHON") if settings.peers else None
    examples = judged_answers(settings.scaled(ANSWERS) // REPEATS)
    wordings = [f"{number:04} {one.prompt[5:]}" for number, one in enumerate(examples)]
    count = len(wordings) * REPEATS
    with ProviderServer(DELAY) as server:
        server.text = lambda _asked: examples[len(server.received) % len(examples)].answer
        for at_once, target in TARGETS.items():
            ours = theirs = None
            for _ in range(settings.repeats):  # in turns, so that a busy minute slows both
                ours = _faster(ours, _ours(server, wordings, REPEATS, at_once))
                if python:
                    theirs = _faster(theirs, _inspect(python, server, wordings * REPEATS, at_once))
            yield Comparison(
                f"Collect {count:,} answers, {at_once} at once", ours, "Inspect", theirs, target
            )
        more = _ours(server, wordings, REPEATS * GROWTH, at_once)
    work, flat = f"Collect {count * GROWTH:,} answers, {at_once} at once", Target(0, GROWTH, 1.2)
    yield Comparison(work, more, f"ours of {count:,}", ours, flat)


def _faster(best: Measure | None, new: Measure) -> Measure:
    return best if best and best.seconds < new.seconds else new


def _ours(server: ProviderServer, wordings: list[str], repeats: int, at_once: int) -> Measure:
    with TemporaryDirectory() as name:
        folder = Path(name)
        toml = SETTINGS.format(repeats=repeats, url=server.url, concurrency=at_once)
        (folder / "audit.toml").write_text(toml)
        rows = (f"q{number},en,{wording}\n" for number, wording in enumerate(wordings))
        (folder / "questions.csv").write_text("question,language,wording\n" + "".join(rows))
        site = {"GEO1000_DATA_DIR": str(folder / "data"), "DATABASE_URL": "", "REDIS_URL": ""}
        measure = _timed([*GEO1000, "run", folder, "--yes"], site, server, wordings * repeats)
        with closing(sqlite3.connect(folder / "data" / "geo1000.sqlite3")) as database:
            [stored] = database.execute("SELECT count(*) FROM fieldwork_observationtext").fetchone()
    require_same("the answers stored", stored, len(wordings) * repeats)
    return measure


def _inspect(python: str, server: ProviderServer, prompts: list[str], at_once: int) -> Measure:
    with TemporaryDirectory() as folder:
        file = Path(folder, "prompts.json")
        file.write_text(json.dumps(prompts))
        settings = {"MOCK_BASE_URL": server.url, "MOCK_API_KEY": "none", "NO_PROXY": "*"}
        settings |= {"GEO1000_PROMPTS": str(file), "XDG_DATA_HOME": folder}
        command = [Path(python).with_name("inspect"), "eval", os.path.relpath(TASK)]
        command += ["--model", "openai-api/mock/m", "--max-connections", str(at_once)]
        command += ["--display", "none", "--log-dir", folder]
        return _timed(command, settings, server, prompts)


def _timed(
    command: list[str | Path], settings: dict[str, str], server: ProviderServer, prompts: list[str]
) -> Measure:
    server.received.clear()
    measure = run_process(command, environment=os.environ | settings)
    require_same("the requests", sorted(one.wording for one in server.received), sorted(prompts))
    return measure
