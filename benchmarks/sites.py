"""Throwaway servers on loopback, and a client for them.

With GEO1000_BENCH_POSTGRES set to a server's address, such as postgresql://user@127.0.0.1/postgres,
each site gets a new database there, which is dropped afterwards. Otherwise it runs on SQLite.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any, Self
from urllib.parse import urlsplit

import psycopg

from benchmarks.harness import GEO1000, Measure, run_process, seconds_for

HOST = "127.0.0.1"
POSTGRES = os.environ.get("GEO1000_BENCH_POSTGRES", "")
DATABASE = "PostgreSQL" if POSTGRES else "SQLite"
WORKERS = 2
PATIENCE = 900


@dataclass(frozen=True)
class Server:
    """Each request has a connection of its own, since not every server keeps one open."""

    pid: int
    port: int
    headers: Mapping[str, str] = field(default_factory=dict)

    def sending(self, headers: Mapping[str, str]) -> Self:
        return replace(self, headers={**self.headers, **headers})

    def with_token(self, token: str) -> Self:
        return self.sending({"Authorization": f"Bearer {token}"})

    def ask(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        connection = HTTPConnection(HOST, self.port, timeout=PATIENCE)
        try:
            method = "GET" if body is None else "POST"
            connection.request(method, path, body, {**self.headers, "Content-Type": kind})
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        if response.status not in (200, 201, 202):
            raise SystemExit(f"{path} gave {response.status}: {content[:500]!r}")
        return content

    def get(self, path: str) -> Any:
        return json.loads(self.ask(path))

    def post(self, path: str, data: object) -> Any:
        return json.loads(self.ask(path, json.dumps(data).encode()))

    def post_form(self, path: str, fields: Mapping[str, object]) -> Any:
        """As a page's script sends it."""
        edge = secrets.token_hex(16)
        part = '--{}\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
        body = "".join(part.format(edge, *field) for field in fields.items()) + f"--{edge}--\r\n"
        script = self.sending({"Accept": "application/json"})
        return json.loads(script.ask(path, body.encode(), f"multipart/form-data; boundary={edge}"))

    def timer(self, path: str) -> Callable[[], float]:
        return lambda: seconds_for(lambda: self.ask(path))

    def workers(self) -> list[str]:
        return Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()

    def cpu_seconds(self) -> float:
        """What the web workers have used so far, which only Linux tells."""
        stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in self.workers()]
        ticks = sum(int(part) for stat in stats for part in stat.split()[11:13])  # user and system
        return ticks / os.sysconf("SC_CLK_TCK")

    def measure(self, work: Callable[[], bytes]) -> Measure:
        """With the peak memory of the largest web worker meanwhile, where Linux tells it."""
        workers = []
        with suppress(OSError):
            for pid in self.workers():
                Path(f"/proc/{pid}/clear_refs").write_text("5")  # forgets the earlier peak
                workers.append(Path(f"/proc/{pid}/status"))
        start = time.perf_counter()
        output = work()
        seconds = time.perf_counter() - start
        peaks = [int(status.read_text().split("VmHWM:")[1].split()[0]) for status in workers]
        return Measure(seconds, max(peaks, default=0) / 1024, output.decode("utf-8-sig"))


@dataclass(frozen=True)
class Site:
    environment: dict[str, str]

    def run(self, *command: str | Path) -> Measure:
        return run_process(command, environment=self.environment)

    def prepare(self, step: str, *arguments: object) -> Any:
        """Call a function of `benchmarks.preparing` in a process that has the site's settings."""
        return json.loads(self._call(step, arguments).output)

    def measure(self, step: str, *arguments: object) -> Measure:
        """The seconds that such a function returns, with the peak memory of its process."""
        process = self._call(step, arguments)
        return Measure(float(process.output), process.megabytes)

    def _call(self, step: str, arguments: Sequence[object]) -> Measure:
        sent = json.dumps(arguments, default=str)
        return self.run(sys.executable, "-m", "benchmarks.preparing", step, sent)

    @contextmanager
    def serving(self) -> Iterator[Server]:
        port = free_port()
        command = [*GEO1000, "serve", "--port", str(port), "--workers", str(WORKERS)]
        with running(command, self.environment, port, "/healthz") as server:
            yield server


@contextmanager
def new_site(folder: Path) -> Iterator[Site]:
    """Records can never be removed from a real database, so none is used."""
    own = {"GEO1000_DATA_DIR": mkdtemp(dir=folder), "GEO1000_URL": "", "REDIS_URL": ""}
    with new_database() as address:
        yield Site(os.environ | own | {"DATABASE_URL": address})


@contextmanager
def new_database() -> Iterator[str]:
    """Its address, or nothing without PostgreSQL."""
    if not POSTGRES:
        yield ""
        return
    name = f"geo1000_bench_{secrets.token_hex(4)}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(POSTGRES)._replace(path=name).geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def settle(address: str) -> None:
    """Do now what PostgreSQL would do by itself in the middle of the next measurement."""
    if address:
        with psycopg.connect(address, autocommit=True) as database:
            database.execute("VACUUM ANALYZE")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as free:
        port: int = free.getsockname()[1]
        return port


@contextmanager
def running(
    command: Sequence[str], environment: dict[str, str], port: int, health: str
) -> Iterator[Server]:
    """Its log is shown only if something goes wrong."""
    with (
        TemporaryFile("a+") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            yield _once_up(process, Server(process.pid, port), health)
        except (Exception, SystemExit):
            log.seek(0)
            sys.stderr.write(log.read()[-4000:])
            raise
        finally:
            process.terminate()


def _once_up(process: subprocess.Popen[bytes], server: Server, health: str) -> Server:
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError):
            server.ask(health)
            return server
        time.sleep(0.2)
    raise SystemExit(f"The server did not start: {process.args!s}")
