import gzip
import json
import math
import random
import subprocess
import sys

import numpy as np
import pytest
import pytrec_eval

from completion_eval.completions import Completion, read_trec, report, score
from completion_eval.means import bounded_mean
from panels.tables.source import Source


def of(*completions, **options):
    return report(score(completions), **options)


def test_a_miss_and_an_empty_list_stay_in_the_denominator():
    cases = Completion("a", ["b", "a"]), Completion("b", ["x"]), Completion("c", [])
    result = of(*cases)
    assert (result["count"], result["top_k"]) == (3, {"1": 0, "5": 1 / 3, "10": 1 / 3})
    assert (result["mrr"], result["mrl"], result["perplexity"]) == (0.5 / 3, None, None)
    assert of(*cases, cutoff=1)["mrr"] == 0


@pytest.mark.parametrize(
    ("candidates", "pmrr"),
    [(["real"], 1), (["rea", "real estate"], 0.5), (["real estate agent", "", "real ", "Real"], 0)],
)
def test_a_partial_match_is_a_whole_number_of_words(candidates, pmrr):
    assert of(Completion("real estate", candidates))["pmrr"] == pmrr


@pytest.mark.parametrize(
    ("ladder", "mrl", "cautions"),
    [
        ({"abcde": ["abcdef"], "abcd": ["x", "abcdef"], "abc": [], "ab": ["abcdef"]}, 2, {}),
        ({"abcdef"[:n]: ["abcdef"] for n in range(6)}, 4, {}),
        ({"abcde": ["abcdef"]}, 1, {"short_ladders": 1}),
    ],
)
def test_recoverable_length_counts_consecutive_deletions(ladder, mrl, cautions):
    result = of(Completion("abcdef", [], deletion_ladder=ladder))
    assert (result["mrl"], result["cautions"]) == (mrl, cautions)


def test_text_is_compared_in_nfc_and_otherwise_as_it_is():
    case = Completion(
        "caf\u00e9s", ["Caf\u00e9s", "cafe\u0301s"], deletion_ladder={"cafe\u0301": ["cafe\u0301s"]}
    )
    assert (of(case)["mrr"], of(case)["mrl"]) == (0.5, 1)


def test_perplexity_pools_tokens_and_says_how_many_queries_had_them():
    result = of(
        Completion("a", [], logprobs=[-1], seen=True),
        Completion("b", [], logprobs=[-2, -3, -4], seen=True),
        Completion("c", [], seen=False),
    )
    interval = result["intervals"]["perplexity"]
    assert (result["perplexity"], interval["n"]) == (pytest.approx(math.exp(10 / 4)), 2)
    # Residuals of ±1.5 over 4 tokens, and Student's t on 1 degree of freedom.
    assert math.log(interval["high"]) == pytest.approx(2.5 + 12.7062 * 0.75, abs=1e-4)
    assert result["by"]["seen"]["unseen"]["perplexity"] is None


def test_latency_percentiles_and_peak_memory():
    result = of(*(Completion(str(n), [], latency_ms=n, peak_memory_bytes=n) for n in range(101)))
    assert result["latency_ms"] == {
        "p50": 50,
        "p90": 90,
        "p95": 95,
        "p99": 99,
        "max": 100,
        "n": 101,
    }
    assert result["peak_memory_bytes"] == 100


def test_groups_join_spellings_and_keep_a_logs_own_names():
    result = of(*(Completion("a", ["a"], country=c) for c in ("Germany", "de", "Elsewhere", None)))
    sizes = {code: group["count"] for code, group in result["by"]["country"].items()}
    assert (sizes, result["cautions"]) == ({"DE": 2, "Elsewhere": 1, "": 1}, {"repeats": 1})


@pytest.mark.parametrize("n", [3, 10, 100])
@pytest.mark.parametrize("chances", [(0.3, 0.2, 0.1, 0.4), (0.02, 0, 0, 0.98), (0.9, 0.1, 0, 0)])
def test_the_interval_of_a_mean_covers_even_in_small_samples(n, chances):
    values = np.array([1, 1 / 2, 1 / 5, 0])
    samples = np.random.default_rng(0).choice(values, (2000, n), p=chances)
    means = [bounded_mean({"n": n, "total": s.sum(), "squares": s @ s}, 0, 1) for s in samples]
    # Two standard errors of the simulation are 0.01.
    assert np.mean([m["low"] <= values @ chances <= m["high"] for m in means]) >= 0.95 - 0.01


def test_runs_are_compared_query_by_query(geo1000_eval, figures, refusal, write):
    queries = [f"query {n}" for n in range(30)]
    old = write("old.jsonl", *({"query": q, "candidates": ["x", q]} for q in queries))
    new = write("new.jsonl", *({"query": q, "candidates": [q]} for q in reversed(queries)))
    changes = figures("completions", new, "--baseline", old)["comparisons"][0]["differences"]
    assert (changes["mrr"]["value"], changes["mrr"]["established"]) == (0.5, True)
    assert (changes["top_5"]["value"], changes["top_5"]["established"]) == (0, False)
    assert "+0.500" in geo1000_eval("completions", new, "--baseline", old).output
    few = write("few.jsonl", *({"query": q, "candidates": []} for q in queries[:-1]))
    assert "row 30, column query, value 'query 29'" in refusal(
        "completions", few, "--baseline", old
    )


def test_every_broken_line_is_named_at_once(refusal, write):
    good = {"query": "a", "candidates": []}
    lines = [
        '{"query": "a", "candi',
        "[" * 100_000,
        {"query": "a"},
        good | {"candidates": "a"},
        good | {"query": "\ud800"},
        good | {"logprobs": [0.5]},
        good | {"latency_ms": math.nan},
        good | {"seen": "yes"},
        good | {"deletion_ladder": {"a": "b"}},
    ]
    message = refusal("completions", write("a.jsonl", good, "", *lines))
    assert [line.split(", ")[1].split(":")[0] for line in message.splitlines()] == [
        f"row {row}" for row in range(3, 3 + len(lines))
    ]
    assert "This is empty" in refusal("completions", write("empty.jsonl"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_packed_windows_file_reads_the_same(figures, tmp_path, encoding):
    text = '{"query": "çay\u2028", "candidates": ["x", "\\u00e7ay\\u2028"]}\r\n\r\n'
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert figures("completions", "a.gz")["mrr"] == 0.5


@pytest.mark.parametrize("gap", [" ", "\t", " \t "])
@pytest.mark.parametrize("seed", range(4))
def test_trec_ranks_agree_with_pytrec_eval_on_tied_scores(seed, gap):
    chance = random.Random(seed)
    documents = [f"{letter}{n}" for letter in "dDé" for n in range(12)]
    scores = [-1, 0, 0.5, 1, 1.00000001, 2]
    run = [
        gap.join([f"q{q}", "Q0", document, "1", str(chance.choice(scores)), "run"])
        for q in range(60)
        for document in chance.sample(documents, chance.randint(1, 30))
    ]
    qrels = [
        gap.join([f"q{q}", "0", document, str(chance.randint(-1, 2))])
        for q in range(60)
        for document in chance.sample(documents, chance.randint(1, 6))
    ]
    chance.shuffle(run)
    peer = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), {"recip_rank", "success"})
    theirs = peer.evaluate(pytrec_eval.parse_run(run))
    ours = read_trec(*(Source.upload("f", "\n".join(lines).encode()) for lines in (run, qrels)))
    assert {q: 1 / rank if rank else 0 for q, rank in ours.queries.rows()} == pytest.approx(
        {q: measures["recip_rank"] for q, measures in theirs.items()}
    )
    assert report(ours)["top_k"] == pytest.approx(
        {k: np.mean([m[f"success_{k}"] for m in theirs.values()]) for k in ("1", "5", "10")}
    )


def test_trec_queries_on_one_side_only_are_counted(figures, write):
    run = write("run", "1 Q0 a 1 1 r", "", "3 Q0 a 1 1 r")
    result = figures("completions", run, "--qrels", write("qrels", "1 0 a 1", "2 0 a 1"))
    assert (result["count"], result["mrr"], result["pmrr"]) == (2, 0.5, None)
    assert result["cautions"] == {"not_in_run": 1, "not_judged": 1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 Q0 b 2 high r", "row 2, column score, value 'high'"),
        ("1 Q0 b 2 NaN r", "row 2, column score"),
        ("1 Q0 b 2 1", "row 2, value '1 Q0 b 2 1'"),
        ("1 Q0 a 2 1 r", "row 2, column document, value 'a': This is already in row 1"),
    ],
)
def test_a_broken_trec_line_is_named(refusal, write, line, message):
    run = write("run", "1 Q0 a 1 1 r", line)
    assert message in refusal("completions", run, "--qrels", write("qrels", "1 0 a 1"))


def test_trec_files_that_do_not_belong_together_are_refused(refusal, write):
    run, qrels = write("run", "1 Q0 a 1 1 r"), write("qrels", "2 0 a 1")
    assert "belong together" in refusal("completions", run, "--qrels", qrels)
    assert "Give these fields" in refusal("completions", write("empty"), "--qrels", qrels)
    assert "needs its judgments" in refusal("completions", run)


def test_a_trec_run_loads_no_slow_library(write):
    run, qrels = write("run", "1 Q0 a 1 1 r"), write("qrels", "1 0 a 1")
    command = ["-m", "geo1000", "eval", "completions", run, "--qrels", qrels, "--json"]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command], capture_output=True, text=True, check=True
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"django", "numpy", "scipy", "langcodes", "rich"}


def test_real_queries(figures, shared):
    result = figures("completions", shared / "data/queries/completions.jsonl")
    found = [*result["top_k"].values(), result["mrr"], result["pmrr"], result["mrl"]]
    expected = [0.342360, 0.493230, 0.537718, 0.407369, 0.675046, 10.723404]
    assert (result["count"], found) == (517, pytest.approx(expected, abs=1e-6))


def test_trec_evals_own_run(figures, shared):
    trec = shared / "data/trec"
    result = figures("completions", trec / "results.test", "--qrels", trec / "qrels.test")
    found = [result["mrr"], *result["top_k"].values()]
    assert found == pytest.approx([0.4064, 0.3333, 0.3333, 0.6667], abs=1e-4)


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_any_line_end_gives_the_same_figures(figures, write, end):
    line = json.dumps({"query": "a", "candidates": ["b", "a"]})
    assert figures("completions", write("run.jsonl", end.join([line] * 2)))["count"] == 2
    run = write("run", end.join(["1 Q0 a 1 2 r", "1 Q0 b 2 1 r"]))
    qrels = write("qrels", end.join(["1 0 b 1", "2 0 b 1"]))
    assert figures("completions", run, "--qrels", qrels)["mrr"] == 0.25


def test_a_number_in_quotation_marks_is_shown_with_them(refusal, write):
    file = write("run.jsonl", {"query": "a", "candidates": [], "latency_ms": "1.5"})
    assert "value '\"1.5\"': Give a number" in refusal("completions", file)


def test_a_trec_file_may_hold_what_trec_eval_passes_over(figures, write):
    run = write(
        "run", "# by q0 the 1 9 team", "a Q0 x 1 +2.5 mine first pass", "", " a\tQ0 y#1 - .5e0 mine"
    )
    qrels = write("qrels", "# judged twice", "a 0 x 0.0", "a 0 y#1 1.0")
    assert figures("completions", run, "--qrels", qrels)["mrr"] == 0.5
    regular = write("regular", "#q Q0 document 1 9 run", "a Q0 y#1 1 1 mine")
    assert not figures("completions", regular, "--qrels", qrels)["cautions"]


def test_a_trec_fault_keeps_its_row_across_blocks(refusal, write, monkeypatch):
    monkeypatch.setattr("panels.tables.source.BLOCK_BYTES", 40)
    run = write("run", *(f"a Q0 d{n} 1 1 mine" for n in range(9)), "", "a Q0 d 1 high mine")
    assert "row 11, column score" in refusal("completions", run, "--qrels", write("q", "a 0 d 1"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("answers completions", "holds completions, not answers"),
        ("completions answers", "holds answers, not completions"),
        ("completions table", "not JSON Lines"),
        ("completions run", "TREC run needs its judgments"),
        ("completions run --qrels run", "This is a run, where the judgments"),
        ("completions qrels --qrels qrels", "These are judgments"),
        ("completions completions --qrels qrels", "This is JSON"),
    ],
)
def test_a_file_of_another_kind_gets_one_message_that_says_so(refusal, write, arguments, cause):
    write("completions", *({"query": query, "candidates": ["a b", "c"]} for query in "abc"))
    write("answers", *({"question": question, "outcome": "wrong"} for question in "abc"))
    write("table", "question,outcome", "a,wrong", "b,correct")
    write("run", *(f"a Q0 {document} 1 1 mine" for document in "xyz"))
    write("qrels", *(f"a 0 {document} 1" for document in "xyz"))
    (message,) = refusal(*arguments.split()).splitlines()
    assert cause in message


def test_every_evaluation_can_be_told_an_encoding(geo1000_eval, figures, tmp_path):
    files = {
        "answers": "question,outcome,setting\na,wrong,ı\n",
        "completions": '{"query": "a", "candidates": [], "language": "ı"}\n',
        "queries": "query\naı\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode("cp1254"))
    told = ("--encoding", "cp1254")
    assert list(figures("answers", "answers", *told)["settings"]) == ["ı"]
    assert list(figures("completions", "completions", *told)["by"]["language"]) == ["ı"]
    geo1000_eval("run", "queries", "out", "--popular", "queries", *told)
    assert json.loads((tmp_path / "out").read_text("utf-8"))["candidates"] == ["aı"]
