"""A whole site as real processes on loopback, with a database and a data folder of its own."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import yaml

from tests.paths import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SETTINGS = re.compile("GEO1000_|DATABASE_URL|REDIS_URL|EMAIL_URL|AWS_|DJANGO_")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, seconds=180):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, f"Still waiting for {condition.__qualname__}"
        time.sleep(0.1)
    return result


class Site:
    def __init__(self, folder, **settings):
        folder.mkdir()
        self.folder, self.processes = folder, {}
        self.port, self.redis_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **{name: value for name, value in os.environ.items() if not SETTINGS.match(name)},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(ROOT),
            "GEO1000_DATA_DIR": str(folder),
            "GEO1000_CONNECTION_TARGETS": "127.0.0.1",
            **settings,
        }

    def allow_test_jobs(self):
        self.environment["DJANGO_SETTINGS_MODULE"] = "tests.system.sites.settings"

    def use_redis(self):
        """And the rest of what the Compose file sets."""
        self.environment["REDIS_URL"] = f"redis://127.0.0.1:{self.redis_port}/0"
        self.environment["GEO1000_WORKERS"] = "2"

    def run(self, *command, status=0):
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def geo1000(self, *arguments, status=0):
        done = self.run("geo1000", *map(str, arguments), status=status)
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    def inside(self, function, *arguments, module="tests.system.sites.inside"):
        """The result of a module's function, run against this site."""
        code = f"""if True:
            import json
            from geo1000.installation import open_site
            open_site()
            import {module} as inside
            print(json.dumps(inside.{function}(*{arguments!r})))
            from django.db import connection
            connection.close()"""
        return json.loads(self.run(sys.executable, "-c", code).stdout)

    def start(self, service, *under):
        """The Compose file's own command, `under` another if given. Only its address is changed."""
        listening = {
            "web": ["--host", "127.0.0.1", "--port", str(self.port)],
            "redis": ["--bind", "127.0.0.1", "--port", str(self.redis_port)],
        }
        with (self.folder / f"{service}.log").open("a") as log:
            self.processes[service] = subprocess.Popen(
                [*under, *COMPOSE[service]["command"], *listening.get(service, [])],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start_healthy(self, service, *under):
        self.start(service, *under)
        if service == "web":  # Each check is a process, which would slow the start that it awaits.
            wait_for(lambda: _listens(self.port) or self.processes["web"].poll() is not None)
        wait_for(lambda: self.is_healthy(service))

    def is_healthy(self, service):
        """By the Compose file's own check."""
        assert self.processes[service].poll() is None, self.log(service)
        _, *check = COMPOSE[service]["healthcheck"]["test"]
        check = [part.replace("8000", str(self.port)).replace("$$", "$") for part in check]
        if service == "redis":
            check[1:1] = ["-p", str(self.redis_port)]
        return self.run(*check, status=None).returncode == 0

    def kill(self, service):
        """kill -9, with its children, as when a container or the machine dies."""
        process = self.processes.pop(service)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def close(self):
        for service in list(self.processes):
            self.kill(service)

    def log(self, service):
        return (self.folder / f"{service}.log").read_text()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
