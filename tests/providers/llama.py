"""A real `llama-server` with a small model. `.ci/run` prepares both."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.system.sites.site import free_port

NEEDED = ("GEO1000_LLAMA_SERVER", "GEO1000_SMALL_MODEL")
MODEL = "small"


@pytest.fixture(scope="session")
def llama_server(tmp_path_factory):
    """Its address. The model may ramble, so give its connection few `max_tokens`."""
    for name in NEEDED:
        if not Path(os.environ.get(name, "")).is_file():
            pytest.skip(f"{name} names no file: see CONTRIBUTING.md")
    program, model = (os.environ[name] for name in NEEDED)
    port, log = free_port(), tmp_path_factory.mktemp("llama") / "log"
    command = [program, "--model", model, "--alias", MODEL, "--offline", "--no-webui"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--seed", "1"]
    command += ["--threads", "1", "--parallel", "2", "--ctx-size", "8192"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while not _is_ready(port):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_ready(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False
