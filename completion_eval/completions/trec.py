"""A TREC run and its judgments, ranked as trec_eval ranks them."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from completion_eval.cautions import Caution, raised
from completion_eval.completions.metrics import Scores
from panels.method.faults import MOST_FAULTS, BadInput, Fault, Phrase
from panels.method.source import NOT_TEXT, Source
from panels.method.vocabulary import N_

Layout = Mapping[str, type[pl.DataType]]

# trec_eval holds scores in single precision, which decides what counts as a tie.
RUN: Layout = {
    "query": pl.String,
    "Q0": pl.String,
    "document": pl.String,
    "rank": pl.String,
    "score": pl.Float32,
    "run": pl.String,
}
QRELS: Layout = {
    "query": pl.String,
    "iteration": pl.String,
    "document": pl.String,
    "relevance": pl.Int64,
}
PAIR = ("query", "document")


def read_trec(run: Source | Path, qrels: Source | Path) -> Scores:
    """Scores every judged query, as `trec_eval -c` does: one that the run lacks is a miss."""
    run, qrels = (Source.at(file) if isinstance(file, Path) else file for file in (run, qrels))
    results, judgments = _read(run, RUN, "score"), read_judgments(qrels)
    asked = results.select(pl.col("query").rle().struct.field("value").unique().alias("query"))
    judged = judgments.select(pl.col("query").unique(maintain_order=True))
    in_both = judged.join(asked, "query", how="semi").height
    if not in_both:
        remedy = N_("No query in this run has judgments. Check that the two files belong together.")
        raise BadInput(Fault(run.name, remedy))
    ranks = _ranks(results, judgments.filter(pl.col("relevance") > 0))
    cautions = {
        Caution.NOT_IN_RUN: judged.height - in_both,
        Caution.NOT_JUDGED: asked.height - in_both,
    }
    queries = judged.join(ranks, "query", how="left", maintain_order="left")
    return Scores(run.name, queries, raised(cautions))


def read_judgments(qrels: Source) -> pl.DataFrame:
    return _read(qrels, QRELS, "relevance")


def _ranks(results: pl.DataFrame, relevant: pl.DataFrame) -> pl.DataFrame:
    """Counts what stands above each query's best relevant document, to spare sorting the run."""
    best = (
        results.filter(pl.col("digest").is_in(relevant["digest"].implode()))
        .join(relevant, PAIR, how="semi")
        .sort("score", "document", descending=True)
        .unique("query", keep="first")
        .select("query", best_score="score", best_document="document")
    )
    score, best_score = pl.col("score"), pl.col("best_score")
    tie_won = (score == best_score) & (pl.col("document") >= pl.col("best_document"))
    return (
        results.lazy()
        .join(best.lazy(), "query")
        .filter((score > best_score) | tie_won)
        .group_by("query")
        .len("rank")
        .collect()
    )


def _read(source: Source, layout: Layout, number: str) -> pl.DataFrame:
    content = b"".join(source.utf8_blocks())
    rows = _regular(content, layout)
    if rows is None or rows.is_empty() or rows[number].is_nan().any():
        rows = _irregular(source.name, content, layout, number)
    rows = rows.select(
        "row", *PAIR, number, digest=pl.col("query").hash(1) ^ pl.col("document").hash(2)
    )
    if rows["digest"].n_unique() < rows.height:
        _refuse_repeats(source.name, rows)
    return rows


def _regular(content: bytes, layout: Layout) -> pl.DataFrame | None:
    """Most files put one space or one tab between fields, and those parse several times faster."""
    if b"\t" in content and b" " in content:
        return None
    try:
        rows = pl.read_csv(
            content,
            has_header=False,
            separator="\t" if b"\t" in content else " ",
            quote_char=None,
            schema=layout,
        )
    except pl.exceptions.PolarsError:
        return None
    return None if any(rows.null_count().row(0)) else rows.with_row_index("row", 1)


def _irregular(file: str, content: bytes, layout: Layout, number: str) -> pl.DataFrame:
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        lines = pl.Series("line", [content]).cast(pl.String).str.split("\n").explode().to_frame()
    except pl.exceptions.ComputeError:
        raise BadInput(Fault(file, NOT_TEXT)) from None
    fields = pl.col("fields").list
    rows = (
        lines.with_row_index("row", 1)
        .with_columns(fields=pl.col("line").str.extract_all(r"[^ \t]+"))
        .filter(fields.len() > 0)
        .with_columns(
            fields.get(at, null_on_oob=True).cast(kind, strict=False).alias(name)
            for at, (name, kind) in enumerate(layout.items())
        )
    )
    broken = rows.filter((fields.len() != len(layout)) | pl.col(number).is_nan().fill_null(True))
    shape = Phrase(N_("Give these fields, parted by spaces: %(fields)s."), fields=" ".join(layout))
    faults = [
        Fault(file, N_("Give a number."), row, number, cells[list(layout).index(number)])
        if len(cells) == len(layout)
        else Fault(file, shape, row, value=line)
        for row, line, cells in broken.select("row", "line", "fields").head(MOST_FAULTS + 1).rows()
    ]
    if faults or rows.is_empty():
        raise BadInput(faults or Fault(file, shape))
    return rows


def _refuse_repeats(file: str, rows: pl.DataFrame) -> None:
    repeats = rows.with_columns(first=pl.first("row").over(PAIR)).filter(
        pl.col("row") != pl.col("first")
    )
    remedy = N_("This is already in row %(row)s. Correct or remove one of the two.")
    if faults := [
        Fault(
            file, Phrase(remedy, row=repeat["first"]), repeat["row"], "document", repeat["document"]
        )
        for repeat in repeats.head(MOST_FAULTS + 1).iter_rows(named=True)
    ]:
        raise BadInput(faults)
