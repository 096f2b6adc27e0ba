import gzip
import json
import sys
import tarfile
from zipfile import ZipFile

import pytest

from tests.system.sites.site import wait_for
from tests.system.upgrade.rewritten import REWRITTEN

DATABASES = ["sqlite", "postgresql"]
# Django fills these from the models.
DJANGOS_OWN = {"auth.permission", "contenttypes.contenttype"}


def contents(backup):
    """A backup's rows by table and key, and its files by name."""
    with tarfile.open(backup) as archive:
        members = {member.name: archive.extractfile(member).read() for member in archive}
    tables = {}
    for label, table in json.loads(members["backup.json"])["tables"].items():
        lines = gzip.decompress(members[f"tables/{label}.jsonl.gz"]).splitlines()
        rows = [dict(zip(table["fields"], json.loads(line), strict=True)) for line in lines]
        key = next(
            name for name in ("history_id", "id", table["fields"][0]) if name in table["fields"]
        )
        tables[label] = {row[key]: row for row in rows}
    return tables, {name: data for name, data in members.items() if name.startswith("files/")}


def assert_whole(site, released):
    assert "No fault was found." in site.geo1000("check")
    site.geo1000("backup", site.folder / "upgraded.tar")
    old_tables, old_files = contents(released / "backup.tar")
    tables, files = contents(site.folder / "upgraded.tar")
    for label in old_tables.keys() - DJANGOS_OWN:
        for key, old in old_tables[label].items():
            kept = old.keys() - REWRITTEN.get(label, set())
            changed = {name for name in kept if tables[label][key][name] != old[name]}
            assert not changed, f"{label} {key}"
    assert old_files.items() <= files.items()


@pytest.mark.parametrize("database", DATABASES)
def test_a_released_site_opens_whole(upgraded_site, released, database):
    assert_whole(upgraded_site(database), released)


@pytest.mark.parametrize("database", DATABASES)
def test_a_released_backup_opens_whole(new_site, released, database):
    site = new_site(database, blank=True)
    site.geo1000("restore", released / "backup.tar", "--keep-tokens")
    assert_whole(site, released)


def test_released_bundles_verify(released_site, facts):
    site = released_site()
    assert len(facts["cards"]) == 5
    for card in facts["cards"]:
        said = site.geo1000(
            "verify", f"files/{card['bundle']}", "--fingerprint", card["fingerprint"]
        )
        assert "VERIFIED" in said


@pytest.mark.parametrize("database", DATABASES)
def test_what_the_release_gave_out_goes_on_working(released_site, released, facts, database):
    site = released_site(database)
    site.environment |= {"GEO1000_TOKEN": facts["token"], "NO_PROXY": "127.0.0.1"}
    site.start_healthy("web")
    public, lead = site.client(), site.client(facts["token"])

    for card in facts["cards"]:
        address, bundle = (
            f"/cards/{card['slug']}/v{card['version']}/",
            released / "site/files" / card["bundle"],
        )
        assert public.get(address).status_code == 200
        assert public.get(f"{address}bundle.zip").content == bundle.read_bytes()
        with ZipFile(bundle) as bag:
            (name,) = (name for name in bag.namelist() if name.endswith("/card.json"))
            assert public.get(f"{address}card.json").content == bag.read(name)

    vendor = facts["vendor"]
    assert (
        vendor["completion_code"] in public.get(f"/take-part/?key={vendor['answering_key']}").text
    )
    assert public.get(f"/take-part/?key={vendor['waiting_key']}").status_code == 200
    assert public.get(f"/account/join/{facts['invitation_key']}/").status_code == 200
    wait_for(lambda: lead.get(f"/api/v1/jobs/{facts['queued_job']}/").json()["state"] == "done")

    assert "VERIFIED" in site.run(sys.executable, released / "audit_by_api.py", site.url).stdout
    assert "No fault was found." in site.geo1000("check")
    assert "Traceback" not in site.log("web")
