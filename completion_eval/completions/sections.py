"""Reports on completions, in words and tables."""

from collections.abc import Iterator, Mapping, Sequence

from completion_eval.completions.metrics import PERCENTILES
from completion_eval.wording import Cell, Figure, Section, Wording
from panels.tables.faults import N_

MEGABYTE = 1_000_000
METRICS = {
    "mrr": N_("Mean reciprocal rank (MRR)"),
    "pmrr": N_("Partial-match MRR (PMRR)"),
    "mrl": N_("Mean recoverable length (MRL)"),
    "perplexity": N_("Perplexity"),
}
GROUPS = {"seen": N_("Queries"), "language": N_("Language"), "country": N_("Country")}
RUN = N_("Run")

Runs = Mapping[str, Figure]


def sections(runs: Runs, comparisons: Sequence[Figure], say: Wording) -> list[Section]:
    """The reports in `runs` share their values of k and their cut-off."""
    first = next(iter(runs.values()))
    labels = {f"top_{k}": say(N_("Top-%(k)s"), k=k) for k in first["top_k"]}
    labels |= {
        name: say(label)
        for name, label in METRICS.items()
        if any(run[name] is not None for run in runs.values())
    }
    notes = [
        f"{name}: {text}" for name, run in runs.items() for text in say.cautions(run["cautions"])
    ]
    if first["cutoff"]:
        notes.append(say(N_("MRR and PMRR count ranks up to %(cutoff)s."), cutoff=first["cutoff"]))
    titles = [say(N_("Number of queries")), *labels.values()]
    columns = [_cells(run, labels, say) for run in runs.values()]
    every = [
        Section(
            say(N_("Quality of the suggestions")),
            notes,
            [say(N_("Measure")), *runs],
            [[Cell(title), *cells] for title, *cells in zip(titles, *columns, strict=True)],
        ),
        *(say.comparison(pair, labels) for pair in comparisons),
        _applicability(runs, say),
        *_breakdowns(runs, labels, say),
    ]
    return [section for section in every if section.rows]


def size_section(size: Figure, say: Wording) -> Section:
    parts = {**size["data_types"], say(N_("All")): size}
    return Section(
        say(N_("Model size")),
        header=[say(N_("Data type")), say(N_("Parameters")), say(N_("Size"))],
        rows=[
            [Cell(kind), Cell(say.count(part["parameters"])), _megabytes(part["bytes"], say)]
            for kind, part in parts.items()
        ],
    )


def _cells(figures: Figure, labels: Mapping[str, str], say: Wording) -> list[Cell]:
    means = figures["intervals"]
    means = means | {f"top_{k}": mean for k, mean in means["top_k"].items()}
    count = figures["count"]
    return [
        Cell(say.count(count)),
        *(
            say.mean(means[name], count, 2 if name in {"mrl", "perplexity"} else 3)
            for name in labels
        ),
    ]


def _megabytes(size: float | None, say: Wording) -> Cell:
    if size is None:
        return Cell(say(N_("not recorded")))
    return Cell(say(N_("%(size)s MB"), size=say.number(size / MEGABYTE, 1)))


def _applicability(runs: Runs, say: Wording) -> Section:
    def milliseconds(latency: Figure | None, key: str) -> Cell:
        if latency is None:
            return Cell(say(N_("not recorded")))
        return Cell(say(N_("%(time)s ms"), time=say.number(latency[key], 2)))

    titles = {f"p{rank}": say(N_("Percentile %(rank)s"), rank=rank) for rank in PERCENTILES}
    titles["max"] = say(N_("Slowest"))
    return Section(
        say(N_("Latency and memory")),
        header=[say(RUN), say(N_("Queries timed")), *titles.values(), say(N_("Peak memory"))],
        rows=[
            [
                Cell(name),
                Cell(say.count(run["latency_ms"]["n"] if run["latency_ms"] else 0)),
                *(milliseconds(run["latency_ms"], key) for key in titles),
                _megabytes(run["peak_memory_bytes"], say),
            ]
            for name, run in runs.items()
            if run["latency_ms"] or run["peak_memory_bytes"]
        ],
    )


def _breakdowns(runs: Runs, labels: Mapping[str, str], say: Wording) -> Iterator[Section]:
    for column, title in GROUPS.items():
        groups = [
            (-group["count"], say.group(column, code), name, group)
            for name, run in runs.items()
            for code, group in run["by"].get(column, {}).items()
        ]
        several = len(runs) > 1
        rows = [
            [Cell(label, name) if several else Cell(label), *_cells(group, labels, say)]
            for _, label, name, group in sorted(groups, key=lambda group: group[:2])
        ]
        header = [say(title), say(N_("Number of queries")), *labels.values()]
        yield Section(say.breakdown(column), (), header, rows, "breakdown")
