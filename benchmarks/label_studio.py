"""Label Studio as a peer, on loopback and through its API only, since its pages fetch from outside.

It runs when GEO1000_LABEL_STUDIO_PYTHON names the Python of an environment that has label-studio
and gunicorn, and there is a PostgreSQL server for both sides.
"""

import json
import os
import secrets
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

from benchmarks import sites
from benchmarks.answers import OUTCOMES, Answer
from benchmarks.harness import Measure, Settings, seconds_for

NAME = "Label Studio"
TASKS_IN_A_REQUEST = 10_000
CHOICES = "".join(f'<Choice value="{outcome}"/>' for outcome in OUTCOMES)
FORM = f"""<View><Text name="prompt" value="$prompt"/><Text name="answer" value="$answer"/>
    <Choices name="outcome" toName="answer">{CHOICES}</Choices></View>"""
FILTERS = {"outcome": "annotations_results", "search": "data.answer"}
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}


@dataclass(frozen=True)
class Project:
    server: sites.Server
    database: str
    id: int

    def add(self, answers: Sequence[Answer], *, judged: bool = True) -> float:
        """The seconds that it took."""
        bodies = [
            json.dumps([_task(one, judged) for one in answers[at : at + TASKS_IN_A_REQUEST]])
            for at in range(0, len(answers), TASKS_IN_A_REQUEST)
        ]
        address = f"/api/projects/{self.id}/import"
        return seconds_for(lambda: [self.server.ask(address, body.encode()) for body in bodies])

    def count(self) -> int:
        """Its annotations."""
        count: int = self.server.get(f"/api/projects/{self.id}/")["total_annotations_number"]
        return count

    def page(self, size: int, **filters: str) -> str:
        items = [
            {"filter": f"filter:tasks:{FILTERS[name]}", "operator": "contains"}
            | {"type": "String", "value": value}
            for name, value in filters.items()
        ]
        query = {"query": json.dumps({"filters": {"conjunction": "and", "items": items}})}
        return "/api/tasks/?" + urlencode({"project": self.id, "page_size": size} | query)

    def listed(self, page: str) -> list[str]:
        return [task["data"]["code"] for task in self.server.get(page)["tasks"]]

    def export(self) -> Measure:
        """The faster of its two ways."""
        base = f"/api/projects/{self.id}"
        options = "exportType=CSV&download_resources=false"

        def snapshot() -> bytes:
            made = self.server.post(f"{base}/exports/", {})
            return self.server.ask(f"{base}/exports/{made['id']}/download?{options}")

        ways = (lambda: self.server.ask(f"{base}/export?{options}"), snapshot)
        return min(map(self.server.measure, ways), key=lambda measure: measure.seconds)


def new_project(settings: Settings) -> Project | None:
    python = os.environ.get("GEO1000_LABEL_STUDIO_PYTHON")
    if not (python and sites.POSTGRES and settings.peers):
        return None
    server, database = _started(settings, Path(python))
    made = server.post("/api/projects/", {"title": "Benchmark", "label_config": FORM})
    return Project(server, database, made["id"])


def annotation(outcome: str) -> dict[str, Any]:
    choice = {"from_name": "outcome", "to_name": "answer", "type": "choices"}
    return {"result": [choice | {"value": {"choices": [outcome]}}]}


def _task(answer: Answer, judged: bool) -> dict[str, Any]:
    data = answer._asdict()
    data["code"], outcome = data.pop("id"), data.pop("outcome")
    return {"data": data, "annotations": [annotation(outcome)] if judged else []}


@cache
def _started(settings: Settings, python: Path) -> tuple[sites.Server, str]:
    database = settings.kept.enter_context(sites.new_database())
    address, token, port = urlsplit(database), secrets.token_hex(20), sites.free_port()
    folder = mkdtemp(dir=settings.folder)
    find = "import sysconfig; print(sysconfig.get_path('purelib'), end='')"
    packages = subprocess.check_output([python, "-c", find], text=True)
    environment = OFFLINE | {
        "HOME": folder,
        "PATH": os.environ["PATH"],
        "DEBUG": "false",
        "LOG_LEVEL": "ERROR",
        "LABEL_STUDIO_BASE_DATA_DIR": folder,
        "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
        "DJANGO_DB": "postgresql",
        "POSTGRE_HOST": address.hostname or sites.HOST,
        "POSTGRE_PORT": str(address.port or 5432),
        "POSTGRE_USER": unquote(address.username or ""),
        "POSTGRE_PASSWORD": unquote(address.password or ""),
        "POSTGRE_NAME": address.path.lstrip("/"),
        "DJANGO_SETTINGS_MODULE": "label_studio.core.settings.label_studio",
        "PYTHONPATH": str(Path(packages, "label_studio")),
    }
    account = ["--username", "bench@example.org", "--password", secrets.token_hex(12)]
    init = [python.with_name("label-studio"), "init", "-q", *account, "--user-token", token]
    init.append("--enable-legacy-api-token")
    if (made := subprocess.run(init, env=environment, capture_output=True, text=True)).returncode:
        raise SystemExit(made.stderr)
    serve = [
        str(python.with_name("gunicorn")),
        "label_studio.core.wsgi:application",
        f"--bind={sites.HOST}:{port}",
        f"--workers={sites.WORKERS}",
        f"--timeout={sites.PATIENCE}",
        f"--chdir={folder}",
        "--log-level=error",
    ]
    server = settings.kept.enter_context(sites.running(serve, environment, port, "/health"))
    return server.sending({"Authorization": f"Token {token}"}), database
