"""A throwaway site on loopback.

With GEO1000_BENCH_POSTGRES set to a server's address, such as postgresql://user@127.0.0.1/postgres,
it gets a new database there, which is dropped afterwards. Otherwise it runs on SQLite.
"""

import os
import secrets
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks.harness import GEO1000

HOST = "127.0.0.1"
POSTGRES = os.environ.get("GEO1000_BENCH_POSTGRES", "")


@contextmanager
def new_site(folder: Path) -> Iterator[dict[str, str]]:
    """The environment for its processes. Records can never be removed from a real database."""
    environment = os.environ | {
        "GEO1000_DATA_DIR": str(folder / "data"),
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    if not POSTGRES:
        yield environment
        return
    name = f"geo1000_bench_{secrets.token_hex(4)}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield environment | {"DATABASE_URL": urlsplit(POSTGRES)._replace(path=name).geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def serving(environment: dict[str, str]) -> Iterator[HTTPConnection]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    serve = [*GEO1000, "serve", "--port", str(port)]
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            server.stdout.readline()
            yield HTTPConnection(HOST, port)
        finally:
            server.terminate()
