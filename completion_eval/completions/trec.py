"""A TREC run and its judgments, ranked as trec_eval ranks them."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from completion_eval.cautions import Caution, raised
from completion_eval.completions.metrics import Scores
from panels.tables.faults import MOST_FAULTS, N_, BadInput, Fault, Phrase
from panels.tables.source import NOT_TEXT, Source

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
RUN_FOR_JUDGMENTS = N_(
    "This is a run, where the judgments (qrels) belong. Give the judgments first, or on the"
    " command line with --qrels."
)
JUDGMENTS_FOR_RUN = N_("These are judgments (qrels), where a run belongs. Give a run.")
JSON_FOR_TREC = N_(
    "This is JSON, not TREC's format. Add it to an evaluation of completions, or on the command"
    " line leave out --qrels."
)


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
    parts, row = [], 1
    for block in source.line_blocks():
        rows = _regular(block, layout, number, row)
        if rows is None:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            rows = _irregular(source.name, block, layout, number, row)
        parts.append(rows.select("row", *PAIR, number))
        row += block.count(b"\n")
    if not any(part.height for part in parts):
        raise BadInput(Fault(source.name, _shape(layout)))
    rows = pl.concat(parts, rechunk=False).with_columns(
        digest=pl.col("query").hash(1) ^ pl.col("document").hash(2)
    )
    if rows["digest"].n_unique() < rows.height:
        _refuse_repeats(source.name, rows)
    return rows


def _regular(block: bytes, layout: Layout, number: str, row: int) -> pl.DataFrame | None:
    """Most files put one space or one tab between fields, and those parse several times faster."""
    # polars would fill up a line that is too short, at many times its size.
    if (b"\t" in block and b" " in block) or len(block) < 2 * len(layout) * block.count(b"\n"):
        return None
    try:
        rows = pl.read_csv(
            block,
            has_header=False,
            separator="\t" if b"\t" in block else " ",
            quote_char=None,
            schema=layout,
        )
    except pl.exceptions.PolarsError:
        return None
    commented = b"#" in block and rows["query"].str.starts_with("#").any()
    if commented or any(rows.null_count().row(0)) or rows[number].is_nan().any():
        return None
    return rows.with_row_index("row", row)


def _irregular(file: str, block: bytes, layout: Layout, number: str, row: int) -> pl.DataFrame:
    """Like trec_eval, it skips comments, what follows a run's name, and a grade's decimals."""
    try:
        lines = pl.Series("line", [block]).cast(pl.String).str.split("\n").explode().to_frame()
    except pl.exceptions.ComputeError:
        raise BadInput(Fault(file, NOT_TEXT)) from None
    fields, at = pl.col("fields").list, list(layout).index(number)
    text = fields.get(at, null_on_oob=True)
    whole = text.str.replace(r"^([+-]?\d+)\.\d*$", "$1")
    rows = (
        lines.with_row_index("row", row)
        .filter(pl.col("line").str.contains(r"^[ \t\v\f]*[^# \t\v\f]"))
        .with_columns(fields=pl.col("line").str.extract_all(r"[^ \t\v\f]+"))
        .with_columns(
            (text if layout is RUN else whole).cast(layout[number], strict=False).alias(number),
            shaped=fields.len() >= len(RUN) if layout is RUN else fields.len() == len(QRELS),
        )
    )
    broken = rows.filter(~pl.col("shaped") | pl.col(number).is_nan().fill_null(True))
    shown = broken.select("row", "line", "fields", "shaped").head(MOST_FAULTS + 1).rows()
    if shown and broken.height == rows.height and (cause := _other_format(shown[0][2], layout)):
        raise BadInput(Fault(file, cause))
    faults = [
        Fault(file, N_("Give a number."), place, number, cells[at])
        if shaped
        else Fault(file, _shape(layout), place, value=line)
        for place, line, cells, shaped in shown
    ]
    if faults:
        raise BadInput(faults if rows["shaped"].any() else faults[0])
    return rows.with_columns(query=fields.get(0), document=fields.get(2))


def _other_format(fields: list[str], layout: Layout) -> str | None:
    if fields[0].startswith(("{", "[")):
        return JSON_FOR_TREC
    if layout is RUN:
        return JUDGMENTS_FOR_RUN if len(fields) == len(QRELS) else None
    return RUN_FOR_JUDGMENTS if len(fields) >= len(RUN) else None


def _shape(layout: Layout) -> str:
    return Phrase(N_("Give these fields, parted by spaces: %(fields)s."), fields=" ".join(layout))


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
