import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from django.core.files.base import ContentFile
from django.utils.module_loading import import_string

from geo1000 import environment
from tests.system.sites.site import COMPOSE


def test_too_old_a_sqlite_is_named_at_the_start(new_site):
    site = new_site(blank=True)
    code = """if True:
        import sqlite3
        sqlite3.sqlite_version_info = (3, 34, 1)
        from geo1000.cli import main
        main(["check"])"""
    said = site.run(sys.executable, "-c", code, status=2).stderr
    assert "has SQLite 3.34.1, and the site needs 3.35 or later" in said


def test_an_installed_site_prints_a_reset_link(new_site):
    site = new_site(GEO1000_URL="https://audits.example.org")
    site.inside("first_token")
    link = site.geo1000("reset-link", "Lead@example.org", "--remove-second-step")
    assert link.startswith("https://audits.example.org/account/password/reset/key/")
    assert "No active account" in site.geo1000("reset-link", "nobody@example.org", status=2)


def test_compose_gives_the_site_and_its_worker_a_folder_for_certificates():
    for service in ("web", "worker"):
        assert "./certificates:/certificates:ro" in COMPOSE[service]["volumes"]


class PlainBucket(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_HEAD(self):
        self.reply(404)

    def do_PUT(self):
        self.server.stored = self.rfile.read(int(self.headers["Content-Length"]))
        self.reply(200)

    def reply(self, status):
        self.server.headers.extend(name.lower() for name in self.headers)
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.send_header("Connection", "close")
        self.end_headers()


def test_a_bucket_is_sent_no_checksum_that_only_amazon_knows(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), PlainBucket) as server:
        server.headers = []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("GEO1000_S3_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "*")
        for name in ("GEO1000_S3_BUCKET", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.setenv(name, "audits")
        storage = environment.file_storage()
        import_string(storage["BACKEND"])(**storage["OPTIONS"]).save("a", ContentFile(b"whole"))
        server.shutdown()
    assert server.stored == b"whole"
    assert [name for name in server.headers if "checksum" in name] == []
