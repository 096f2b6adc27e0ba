import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from completion_eval.runner import completers, recording
from completion_eval.runner.recording import Query, Runner

LOG = ("Query\tHits", "real estate\t5", "real madrid\t6", "recipes\t2", "real estate\t4")


@pytest.fixture
def popular(geo1000_eval, write):
    queries = write("queries.csv", "query,prefix", "real madrid,re", "récit,", "real estate,re")
    log = write("log.tsv", *LOG)
    return lambda *more: geo1000_eval(
        "run", queries, "out.jsonl", "--popular", log, "--column", "count=Hits", *more
    )


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_baseline_records_what_the_metrics_need(popular, figures, tmp_path):
    assert popular("-k", 1).exit_code == 0
    madrid, unseen, _ = lines(tmp_path / "out.jsonl")
    assert (madrid["candidates"], madrid["seen"]) == (["real estate"], True)
    assert list(madrid["deletion_ladder"])[-2:] == ["real m", "real "]
    assert (unseen["prefix"], unseen["seen"]) == ("ré", False)
    result = figures("completions", "out.jsonl")
    assert (result["mrl"], result["cautions"]) == (pytest.approx((5 + 0 + 9) / 3), {})
    assert result["latency_ms"]["n"] == 3
    assert result["peak_memory_bytes"] > 10_000_000


@pytest.mark.parametrize("kept", [0, 20, -2])
def test_an_interrupted_run_goes_on_from_its_last_whole_line(popular, tmp_path, kept):
    out = tmp_path / "out.jsonl"
    popular()
    first, second, _ = out.read_bytes().splitlines(keepends=True)
    out.write_bytes(first + second[:kept])
    assert popular().exit_code == 0
    assert out.read_bytes().startswith(first)
    assert [line["query"] for line in lines(out)] == ["real madrid", "récit", "real estate"]


def test_another_run_or_file_is_never_overwritten(popular, tmp_path):
    out = tmp_path / "out.jsonl"
    popular()
    for content in (out.read_bytes(), b"my notes"):
        out.write_bytes(content)
        result = popular("-k", 1)
        assert (result.exit_code, out.read_bytes()) == (2, content)
        assert "write to a new file" in result.stderr


def test_a_function_gives_candidates_and_logprobs(
    geo1000_eval, figures, refusal, write, monkeypatch
):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write(
        "toy_completer.py",
        "def complete(prefix, k): return ['cat', 'car', 'cab']",
        "complete.logprobs = lambda query: [0.0]",
        "def broken(prefix, k): return 'cat'",
    )
    queries = write("queries.jsonl", {"query": "car", "language": "en"})
    geo1000_eval("run", queries, "out", "--python", "toy_completer:complete")
    result = figures("completions", "out")
    assert (result["by"]["language"]["en"]["mrr"], result["perplexity"]) == (0.5, 1)
    broken = geo1000_eval("run", queries, "other", "--python", "toy_completer:broken")
    assert (broken.exit_code, "not a list of strings" in broken.stderr) == (1, True)
    assert "module:function" in refusal("run", queries, "other", "--python", "toy_completer:gone")
    assert "Give one of" in refusal("run", queries, "other")


@pytest.fixture
def endpoint(monkeypatch):
    """A completer on loopback. It gives each reply in `script`, and then good ones."""
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((asked, self.headers["Authorization"]))
            reply = server.script.pop(0) if server.script else (200, {}, '{"candidates": ["cat"]}')
            if reply == "silence":
                finished.wait()
                return
            status, headers, body = reply
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.waits = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/complete"
        monkeypatch.setattr(recording, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        finished.set()
        server.shutdown()


@pytest.fixture
def ask(geo1000_eval, write, endpoint):
    queries = write("queries.csv", "query", "cat")
    return lambda: geo1000_eval("run", queries, "out", "--url", f"{endpoint.url}?key=secret")


def test_a_busy_endpoint_is_asked_again_after_growing_waits(ask, endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("GEO1000_COMPLETER_TOKEN", "secret")
    endpoint.script += [(503, {}, ""), (500, {}, ""), (429, {"Retry-After": "600"}, "")]
    assert ask().exit_code == 0
    assert endpoint.waits == [1, 2, 60]
    assert endpoint.requests[-1] == ({"prefix": "ca", "k": 10}, "Bearer secret")
    (line,) = lines(tmp_path / "out")
    assert (line["candidates"], "peak_memory_bytes" in line) == (["cat"], False)
    assert "secret" not in str(line)


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        ((503, {}, ""), 4, "status 503"),
        ((404, {}, ""), 1, "status 404"),
        ((307, {"Location": "/elsewhere"}, ""), 1, "status 307"),
        ((200, {}, "<html>"), 1, "not JSON"),
        ((200, {}, " " * 1_000_001), 1, "over 1,000,000 bytes"),
    ],
    ids=["down", "absent", "moved", "garbled", "huge"],
)
def test_a_failure_stops_the_run_and_is_never_scored_as_a_miss(
    ask, endpoint, tmp_path, reply, requests, message
):
    endpoint.script += [reply] * 4
    result = ask()
    assert (result.exit_code, len(endpoint.requests), lines(tmp_path / "out")) == (1, requests, [])
    assert message in result.stderr


def test_a_silent_endpoint_times_out(endpoint, tmp_path):
    endpoint.script.append("silence")
    with httpx.Client() as client:
        runner = Runner(completers.from_url(endpoint.url, client, timeout=0.05), retries=0)
        with pytest.raises(completers.Unavailable, match="Timeout"):
            list(runner.record([Query("cat", "ca")], tmp_path / "out"))


def test_model_size_adds_up_shards_by_data_type(geo1000_eval, figures, refusal, write, tmp_path):
    header = json.dumps(
        {
            "__metadata__": {"format": "pt"},
            "weight": {"dtype": "F16", "shape": [3, 4], "data_offsets": [0, 24]},
            "scale": {"dtype": "F32", "shape": [], "data_offsets": [24, 28]},
        }
    ).encode()
    for shard in "ab":
        (tmp_path / shard).write_bytes(len(header).to_bytes(8, "little") + header + bytes(28))
    size = figures("size", "a", "b")
    assert (size["parameters"], size["bytes"]) == (26, 56)
    assert size["data_types"]["F16"] == {"parameters": 24, "bytes": 48}
    assert "F16" in geo1000_eval("size", "a").output
    assert "no safetensors header" in refusal("size", write("model.bin", "not a model"))
