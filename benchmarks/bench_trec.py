"""MRR and top-k from TREC files, against pytrec_eval.

The peer runs when GEO1000_PYTREC_PYTHON names the Python of an environment that has
pytrec-eval-terrier.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import GEO1000, Comparison, Settings, Target, run_process

PEER = Path(__file__).with_name("peers") / "ranks_pytrec.py"
SIZES = (100_000, 1_000_000)
DEPTH = 10
TARGET = Target(faster=2)


def run(settings: Settings) -> Iterator[Comparison]:
    python = os.environ.get("GEO1000_PYTREC_PYTHON") if settings.peers else None
    results, qrels = settings.folder / "run", settings.folder / "qrels"
    for size in SIZES:
        count = settings.scaled(size)
        _write_files(results, qrels, count)
        command = [*GEO1000, "eval", "completions", results, "--qrels", qrels, "--json"]
        ours = run_process(command, settings.repeats)
        theirs = run_process([python, PEER, results, qrels], settings.repeats) if python else None
        report = json.loads(ours.output)
        figures = [report["mrr"], *report["top_k"].values()]
        if theirs and not np.allclose(figures, json.loads(theirs.output), rtol=0, atol=1e-9):
            raise SystemExit(f"pytrec_eval gives {theirs.output}, but we give {figures}")
        work = f"MRR and top-k, {count:,} TREC queries × {DEPTH}"
        yield Comparison(work, ours, "pytrec_eval", theirs, TARGET)


def _write_files(results: Path, qrels: Path, count: int) -> None:
    """Scores have two decimals, so many tie. Seven in ten queries find their document."""
    random = np.random.default_rng(0)
    first = random.integers(10**6, size=count)
    places = np.tile(np.arange(DEPTH), count)
    scores = -np.sort(-random.random((count, DEPTH)).round(2)).ravel()
    _write(
        results,
        query=np.arange(count).repeat(DEPTH),
        q0="Q0",
        document=first.repeat(DEPTH) + places,
        rank=places + 1,
        score=scores,
        run="run",
    )
    relevant = first + random.integers(14, size=count)
    _write(qrels, query=np.arange(count), iteration=0, document=relevant, relevance=1)


def _write(file: Path, **columns: object) -> None:
    rows = pl.DataFrame(columns).with_columns(
        query=pl.format("q{}", "query"), document=pl.format("d{}", "document")
    )
    rows.write_csv(file, separator=" ", include_header=False)
