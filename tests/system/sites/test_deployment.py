import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.paths import ROOT
from tests.system.sites.site import COMPOSE, free_port, wait_for

URL = "https://audits.example.org"


def test_the_deployment_check_is_clean_with_an_https_address(new_site):
    check = ["python", ROOT / "manage.py", "check", "--deploy"]
    assert "no issues (0 silenced)" in new_site(blank=True, GEO1000_URL=URL).run(*check).stdout


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("GEO1000_URL", "audits.example.org", "GEO1000_URL must be"),
        ("DATABASE_URL", "postgres://geo:private@127.0.0.1:{}/geo", "Cannot open the database"),
    ],
)
def test_a_site_that_cannot_start_says_why(new_site, name, value, message):
    site = new_site(blank=True, **{name: value.format(free_port())})
    said = site.geo1000("serve", "--port", site.port, status=2)
    assert message in said
    assert "private" not in said


@pytest.mark.parametrize("blank", [False, True])
def test_load_publishes_a_study_and_prints_the_slug_last(new_site, blank):
    study = ROOT / "tests/studies/five-languages"
    result = new_site(blank=blank).run("geo1000", "load", study, "--publish")
    assert result.stdout.startswith("five-languages")
    assert f"public at /cards/{result.stdout.strip()}/" in result.stderr


def test_each_service_has_a_health_check_and_only_the_web_is_published():
    assert all("healthcheck" in service for service in COMPOSE.values())
    published = {name: service["ports"] for name, service in COMPOSE.items() if "ports" in service}
    assert published == {"web": ["127.0.0.1:${GEO1000_PORT:-8000}:8000"]}


def find_compose():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            asked = subprocess.run([*command, "version", "--short"], capture_output=True, text=True)
            if asked.returncode == 0 and not asked.stdout.startswith("1."):
                return command
    return pytest.skip("Docker Compose 2 is not installed")


@pytest.mark.slow
def test_compose_accepts_the_file_only_with_a_password(tmp_path):
    compose = find_compose()
    environment = os.environ | {"GEO1000_URL": URL}
    environment.pop("POSTGRES_PASSWORD", None)

    def run(*arguments):
        command = [*compose, *arguments]
        return subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    assert "Set POSTGRES_PASSWORD" in run("config").stderr
    (tmp_path / ".env").write_text("POSTGRES_PASSWORD=a/b@c\nGEO1000_PROXIES=1\n")
    accepted = run("config")
    assert (accepted.returncode, accepted.stderr) == (0, "")
    assert accepted.stdout.count("GEO1000_PROXIES") == 3


def test_the_compose_files_commands_pass_its_health_checks_and_stop_cleanly(new_site):
    site = new_site("postgresql", GEO1000_URL=URL, GEO1000_PROXIES="1")
    site.use_redis()
    for service in ("redis", "web", "worker", "beat"):
        site.start_healthy(service)
    assert site.log("web").count("Booting worker") == 2
    assert f"{URL}/account/setup/" in site.log("web")
    for service in ("beat", "worker", "web"):
        site.processes[service].terminate()
        assert site.processes[service].wait(120) == 0
        assert "Traceback" not in site.log(service)


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize("proxies", ["0", "1"])
def test_forwarded_headers_count_only_behind_a_declared_proxy(site_after, workers, proxies):
    site, _audit = site_after("open_audit", 10)
    site.environment.update(GEO1000_URL=URL, GEO1000_PROXIES=proxies, GEO1000_WORKERS=workers)
    site.start_healthy("web")
    with site.client() as client:
        plain = client.get("/cards/", headers={"X-Forwarded-Proto": "http"})
        assert plain.headers.get("Location") == (f"{URL}/cards/" if proxies == "1" else None)
        page = client.get("/account/login/")
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
        assert "Secure" in page.headers["Set-Cookie"]
        token = page.cookies["csrftoken"]

        def is_throttled(address, attempt):
            headers = {"Origin": URL, "Cookie": f"csrftoken={token}", "X-CSRFToken": token}
            headers["X-Forwarded-For"] = f"198.51.100.{attempt}, {address}"
            form = {"email": f"nobody-{attempt}@example.org"}
            reply = client.post("/account/password/reset/", data=form, headers=headers)
            assert reply.status_code in (302, 429)
            return reply.status_code == 429

        assert any(is_throttled("192.0.2.1", attempt) for attempt in range(60))
        assert is_throttled("192.0.2.2", 99) == (proxies == "0")


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_server_error_on_a_private_link_is_logged_without_its_key(new_site, workers):
    site = new_site(GEO1000_WORKERS=workers)
    site.start_healthy("web")
    site.inside("execute", "DROP TABLE core_signinlink")
    with site.client() as client:
        assert client.get("/account/link/a-private-key/").status_code == 500
    wait_for(lambda: "/account/link/[hidden]/" in site.log("web"))
    assert "a-private-key" not in site.log("web")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_several_processes_can_migrate_at_once(new_site, database):
    site = new_site(database, blank=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(site.inside, ["written"] * 3))
    assert "No fault was found." in site.geo1000("check")
    later = "INSERT INTO django_migrations (app, name, applied) VALUES ('core', 'x', '2030-01-01')"
    site.inside("execute", later)
    assert "from a later release" in site.geo1000("serve", "--port", site.port, status=2)


def test_the_site_starts_while_redis_is_down_and_says_so(new_site):
    site = new_site(REDIS_URL=f"redis://:private@127.0.0.1:{free_port()}")
    site.start_healthy("web")
    assert "Cannot reach Redis" in site.log("web")
    assert ":private" not in site.log("web")
