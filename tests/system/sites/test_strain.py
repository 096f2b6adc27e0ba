"""Whatever one visitor sends, the site goes on answering the others, in bounded memory."""

import os
import re
import resource
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from threading import Event

import httpx
import pytest
from PIL import Image

from tests.panels.tables import bombs
from tests.system.sites import strain
from tests.system.sites.site import wait_for

MB = 10**6
MOST_MEMORY = 1200 * MB
MOST_SECONDS = 10
CONNECTIONS = 1000
# The usual limit on open files, which the site must raise by itself.
USUAL_LIMIT = ("prlimit", "--nofile=1024:")
SMALL_DISK = """mkdir disk && mount -t tmpfs -o size=40m none disk
    mkdir disk/tmp && cp -r geo1000.sqlite3 secret files disk
    GEO1000_DATA_DIR=$PWD/disk TMPDIR=$PWD/disk/tmp exec "$@" """


class Strained:
    """A site with an audit in the field and a public card."""

    def __init__(self, site, audit):
        self.site, self.audit = site, audit
        self.api = f"/api/v1/audits/{self.audit['slug']}"
        self.slots = iter(self.audit["slots"])

    def prepare(self, function, *arguments):
        return self.site.inside(function, self.audit["slug"], *arguments, module=strain.__name__)

    def ask(self, role, method, path, **options):
        with self.site.client(self.audit["tokens"][role]) as client:
            return client.request(method, path, **options)

    def capture(self, answer="It makes telescopes.", **files):
        path = f"{self.api}/slots/{next(self.slots)}/observations/"
        return self.ask("auditor", "POST", path, data={"answer": answer}, files=files or {"": b""})

    def upload(self, name, content):
        path = f"{self.api}/observations/import/"
        return self.ask("lead", "POST", path, files={"file": (name, content)})

    def ended(self, job):
        def read():
            state = self.ask("lead", "GET", f"/api/v1/jobs/{job}/").json()
            return state["state"] in ("done", "failed") and state

        return wait_for(read, seconds=6 * MOST_SECONDS)

    def answers(self, paths=None):
        with self.site.client() as client:
            for path in paths or ("/healthz", self.audit["card"]):
                assert client.get(path, timeout=MOST_SECONDS).status_code == 200, path

    def stays_small(self):
        """Each of the site's processes, at its peak."""
        web = self.site.processes["web"].pid
        for pid in [web, *Path(f"/proc/{web}/task/{web}/children").read_text().split()]:
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
            assert peak, "A process has died"
            assert 1024 * int(peak[1]) < MOST_MEMORY

    @contextmanager
    def watched(self, *under, paths=None):
        """Runs the site, and ends it if a visitor is kept waiting or it takes too much memory."""
        self.site.start_healthy("web", *under)
        stopped, faults = Event(), []

        def watch(look):
            try:
                while not stopped.wait(0.1):
                    look()
                look()
            except (AssertionError, httpx.HTTPError) as fault:
                faults.append(fault)
                os.killpg(self.site.processes["web"].pid, signal.SIGKILL)

        try:
            with ThreadPoolExecutor() as pool:
                watchers = pool.map(watch, [self.stays_small, lambda: self.answers(paths)])
                try:
                    yield
                finally:
                    stopped.set()
                    list(watchers)
        finally:
            self.site.kill("web")
            if faults:
                raise faults[0]


def combining_marks(strained):
    with strained.watched():
        assert strained.capture("a" + "\u0301\u0316" * 99_999).status_code == 201
        assert strained.ask("judge-one", "POST", "/api/v1/judging/items/").is_success


def idle_connections(strained):
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    address = ("127.0.0.1", strained.site.port)
    with strained.watched(*USUAL_LIMIT), ExitStack() as ends:
        lines = [HTTPConnection(*address, timeout=MOST_SECONDS) for _ in range(CONNECTIONS + 100)]
        for line in lines:
            ends.callback(line.close)
            line.connect()
        # First none has said a word, and then all are kept alive.
        for _ in range(2):
            strained.answers()
            for line in lines:
                line.request("GET", "/healthz")
                assert line.getresponse().read() == b"ok"


def captures_behind_an_import(strained):
    job = strained.prepare("queue_long_import")
    mark = strained.site.folder / "lingering"
    with ThreadPoolExecutor(30) as pool, strained.watched():
        wait_for(mark.exists)
        captures = [pool.submit(strained.capture) for _ in range(30)]
        for _ in range(10):
            strained.answers()
            listed = strained.ask("judge-two", "GET", "/api/v1/audits/", timeout=MOST_SECONDS)
            assert listed.status_code == 200
        assert not any(capture.done() for capture in captures)
        mark.unlink()
        assert {capture.result().status_code for capture in captures} == {201}
        assert strained.ended(job)["result"]["added"] == 5000


def slow_jobs_and_a_silent_webhook(strained):
    strained.site.environment["GEO1000_WEBHOOK_TARGETS"] = "127.0.0.1"
    with socket.create_server(("127.0.0.1", 0)) as receiver:
        strained.prepare("queue_slow_work", f"http://127.0.0.1:{receiver.getsockname()[1]}/")
        with strained.watched():
            wait_for((strained.site.folder / "lingering").exists)
            receiver.settimeout(6 * MOST_SECONDS)
            with receiver.accept()[0]:
                job = strained.ask("lead", "POST", f"{strained.api}/ledger/check/").json()["id"]
                assert strained.ended(job)["state"] == "done"
                strained.capture()
                figures = f"{strained.api}/figures/"
                wait_for(lambda: not strained.ask("lead", "GET", figures).json()["stale"])


def huge_pictures(strained):
    picture = BytesIO()
    Image.new("RGB", (8000, 5000)).save(picture, "WEBP", lossless=True, method=0)
    screenshot = ("screen.webp", picture.getvalue())
    with ThreadPoolExecutor(8) as pool, strained.watched():
        replies = pool.map(lambda _: strained.capture(screenshots=screenshot), range(8))
        assert {reply.status_code for reply in replies} <= {201, 400}


def files_that_unpack_without_end(strained):
    files = [make() for make in (bombs.long_answers, bombs.empty_objects, bombs.one_wide_object)]
    with strained.watched():
        for name, content in files:
            job = strained.ended(strained.upload(name, content).json()["id"])
            assert job["errors"][0].startswith(name)


def full_disk(strained):
    private_mounts = ("unshare", "--map-root-user", "--mount")
    if subprocess.run([*private_mounts, "true"]).returncode:
        pytest.skip("This system does not let a process mount a disk of its own")
    small_disk = (*private_mounts, "sh", "-ec", SMALL_DISK, "-")
    with strained.watched(*small_disk, paths=[strained.audit["card"]]):
        pid = strained.site.processes["web"].pid
        disk = Path(f"/proc/{pid}/root{strained.site.folder}/disk")
        free = shutil.disk_usage(disk).free

        def assert_refused(reply):
            assert reply.status_code == 507
            assert "disk has no room" in reply.json()["detail"]

        def assert_recovered():
            wait_for(lambda: shutil.disk_usage(disk).free > free - MB, MOST_SECONDS)
            strained.answers()
            assert strained.capture().status_code == 201

        for size in (free * 2 // 3, free + MB):
            assert_refused(strained.upload("rows.csv", bytes(size)))
            assert_recovered()

        # The file fits, but its rows do not.
        job = strained.upload("rows.csv.gz", strain.packed_observations(free)).json()["id"]
        assert "disk has no room" in strained.ended(job)["errors"][0]
        assert_recovered()

        with pytest.raises(OSError, match="No space"):
            (disk / "another program’s").write_bytes(bytes(free + MB))
        assert httpx.get(f"{strained.site.url}/healthz", trust_env=False).status_code == 503
        assert_refused(strained.capture())
        assert_refused(strained.ask("lead", "POST", f"{strained.api}/ledger/check/"))
        (disk / "another program’s").unlink()
        assert_recovered()


IN_ONE_PROCESS = [
    combining_marks,
    slow_jobs_and_a_silent_webhook,
    huge_pictures,
    files_that_unpack_without_end,
]
IN_BOTH_SERVERS = [idle_connections, captures_behind_an_import, full_disk]


@pytest.mark.parametrize(
    ("trial", "workers"),
    [
        *((trial, "1") for trial in IN_ONE_PROCESS + IN_BOTH_SERVERS),
        *((trial, "2") for trial in IN_BOTH_SERVERS),
    ],
)
def test_the_site_goes_on_answering(site_after, trial, workers):
    site, audit = site_after("furnish", module=strain.__name__)
    site.allow_test_jobs()
    site.environment["GEO1000_WORKERS"] = workers
    trial(Strained(site, audit))
