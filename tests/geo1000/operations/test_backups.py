import gzip
import shutil
import stat
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import boto3
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connections
from moto.server import ThreadedMotoServer

from geo1000.errors import Unusable
from geo1000.lifecycle.erasure.actions import erase
from geo1000.operations import archive, backups
from tests.panels.fieldwork.helpers import observe, screenshot
from tests.system.sites.load import Load


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.tar"


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("sqlite", "sqlite"),
        ("sqlite", "postgresql"),
        ("postgresql", "postgresql"),
        ("postgresql", "sqlite"),
    ],
)
def test_a_restored_site_has_identical_cards_history_and_evidence(
    new_site, site_after, file, source, target
):
    old, key = site_after("furnish", database=source)
    new = new_site(target, blank=source != target)
    old.geo1000("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "No fault was found." in new.geo1000("restore", file)
    assert new.inside("describe") == old.inside("describe")
    assert new.inside("carry_on", key) == {"rank": 0, "history": 1}
    if source == target:
        module = "tests.geo1000.operations.test_new_database"
        assert new.inside("constraints", module=module) == old.inside("constraints", module=module)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_of_a_busy_site_is_whole(new_site, site_after, file, database):
    old, audit = site_after("open_audit", 10_000, database=database)
    new = new_site(database)
    old.start_healthy("web")
    with Load(old, audit) as load:
        load.goes_on()
        before = list(load.answers)
        old.geo1000("backup", file)
        load.goes_on()
    assert "No fault was found." in new.geo1000("restore", file)
    restored = new.inside("written")
    assert all(answer in restored["answers"] for answer in before)
    assert restored["logged"] == restored["screenshots"] == [a[0] for a in restored["answers"]]
    assert len(restored["answers"]) < len(load.answers)


def test_nothing_is_overwritten(new_site, site_after, file):
    (old, _key), new = site_after("furnish"), new_site()
    assert "There is no site here" in new_site(blank=True).geo1000("backup", file, status=2)
    old.geo1000("backup", file)
    assert "exists already" in old.geo1000("backup", file, status=2)
    assert "Cannot write" in old.geo1000("backup", file.parent / "missing" / "b.tar", status=2)
    assert "has accounts or audits already" in old.geo1000("restore", file, status=2)

    (study,) = old.folder.glob("files/studies/*")
    namesake = new.folder / study.relative_to(old.folder)
    namesake.parent.mkdir(parents=True)
    namesake.write_text("Another site's")
    assert "differs from the backup" in new.geo1000("restore", file, status=2)
    assert namesake.read_text() == "Another site's"
    namesake.unlink()
    new.geo1000("restore", file)
    namesake.write_text("Altered")
    assert "was altered" in new.geo1000("check", status=1)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_restore_brings_back_no_erased_person_and_no_token(new_site, site_after, file, database):
    (old, _key), new, moved = site_after("furnish"), new_site(database), new_site()
    old.inside("issue_keys")
    old.geo1000("backup", file)
    erased = old.inside("erase_and_revoke")
    said = new.geo1000("restore", file)
    restored = new.inside("written")
    assert erased not in [answer for *_, answer in restored["answers"]]
    assert len(restored["screenshots"]) == 1
    assert len([path for path in new.folder.glob("files/evidence/**/*") if path.is_file()]) == 1
    assert new.inside("live_keys") == 0
    assert "now erased again: 1." in said
    log = shutil.move(old.folder / "files" / "erasures", file.parent / "copied")
    assert "erased again: 1." in moved.geo1000("restore", file, "--keep-tokens", "--erasures", log)
    assert moved.inside("live_keys") == 3


def stopping_at(step):
    """The command line, killed as a function of `step` is first called."""
    module, _, name = step.rpartition(".")
    code = f"""if True:
        import os, {module}
        from geo1000.cli import main
        {module}.{name} = lambda *_, **__: os.kill(os.getpid(), 9)
        main()"""
    return sys.executable, "-c", code


def test_a_killed_backup_or_restore_leaves_nothing_in_the_way(new_site, site_after, tmp_path):
    (old, _key), new, file = site_after("furnish"), new_site(), tmp_path / "backups" / "site.tar"
    file.parent.mkdir()
    old.run(*stopping_at("os.fsync"), "backup", file, status=-9)
    assert list(file.parent.iterdir()) == []
    old.geo1000("backup", file)
    # No file may be this large, so the first bundle is cut short, as by a kill.
    small = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    cut = f"""if True:
        from django.core.files.storage import Storage
        from geo1000.cli import main
        def save(*arguments, save=Storage.save):
            {small}
            return save(*arguments)
        Storage.save = save
        main()"""
    assert new.run(sys.executable, "-c", cut, "restore", file, status=None).returncode
    assert "No fault was found." in new.geo1000("restore", file)


def test_a_backup_without_room_says_so(site_after, tmp_path):
    (site, _audit), small = site_after("open_audit", 10_000), tmp_path / "small"
    small.mkdir()
    script = """mount -t tmpfs -o size=200k tmpfs "$0"; geo1000 backup "$0/site.tar"
        status=$?; ls -A "$0"; exit $status"""
    done = site.run("unshare", "-Urm", "sh", "-c", script, small, status=2)
    assert (done.stdout, "Cannot write the backup" in done.stderr) == ("", True)


def test_backup_and_check_need_only_read_the_data_folder(new_site, site_after, file):
    site, _key = site_after("furnish")
    script = 'mount -o bind,ro "$0" "$0" && geo1000 check && geo1000 backup "$1"'
    site.run("unshare", "-Urm", "sh", "-c", script, site.folder, file)
    assert "No fault was found." in new_site().geo1000("restore", file)


def test_a_given_secret_stays_out_of_the_backup_and_must_match(new_site, file):
    secret = "a secret of the operator's own, with over fifty characters in it"
    old, same, other = (new_site(GEO1000_SECRET_KEY=key) for key in (secret, secret, ""))
    old.inside("open_audit", 10)
    old.geo1000("backup", file)
    assert secret.encode() not in file.read_bytes()
    assert "another secret key" in other.geo1000("restore", file, status=2)
    other.geo1000("restore", file, "--new-secret")
    same.geo1000("restore", file)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_later_release_opens_an_earlier_backup_but_not_the_reverse(
    new_site, site_after, file, database
):
    (old, _audit), later = site_after("open_audit", 10), new_site(database)
    old.geo1000("backup", file)
    # The later release has one more migration, which reads a restored row and adds a table.
    package = later.folder / "later_migrations"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "0001_more.py").write_text(
        "from django.db import migrations\n"
        "class Migration(migrations.Migration):\n"
        "    dependencies = [('core', '0001_initial')]\n"
        "    operations = [migrations.RunSQL('CREATE TABLE more AS SELECT id FROM core_user')]\n"
    )
    (later.folder / "later.py").write_text(
        "from geo1000.settings import *\nMIGRATION_MODULES = {'operations': 'later_migrations'}\n"
    )
    later.environment["PYTHONPATH"] += f":{later.folder}"
    later.environment["DJANGO_SETTINGS_MODULE"] = "later"
    later.geo1000("restore", file)
    assert later.inside("execute", "SELECT count(*) FROM more") == [[4]]
    file.unlink()
    later.geo1000("backup", file)
    assert "from a later release" in new_site().geo1000("restore", file, status=2)


@pytest.fixture
def s3():
    """A local S3 server, and the settings that reach its bucket."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    resource = boto3.resource("s3", "us-east-1", endpoint_url=url, **keys)
    settings = {name.upper(): key for name, key in keys.items()}
    settings |= {"GEO1000_S3_URL": url, "GEO1000_S3_BUCKET": "audits/site", "NO_PROXY": "*"}
    yield resource.create_bucket(Bucket="audits"), settings
    server.stop()


def test_files_live_privately_in_a_bucket_and_move_in_and_out(new_site, file, s3):
    bucket, settings = s3
    first, local = new_site(**settings), new_site()
    first.inside("furnish")
    assert not (first.folder / "files").exists()
    stored = list(bucket.objects.all())
    assert sum(item.key.startswith("site/evidence/") for item in stored) == 2  # one was erased
    for item in stored:
        assert [grant["Grantee"]["Type"] for grant in item.Acl().grants] == ["CanonicalUser"]
    first.geo1000("backup", file)
    second = new_site(**settings | {"GEO1000_S3_BUCKET": "audits/second"})
    expected = first.inside("describe")
    for site in (local, second):
        site.geo1000("restore", file)
        assert site.inside("describe") == expected
    assert second.inside("save_twice") == ["first", "second"]
    assert sum("evidence/files/" in name for name in second.inside("full_bundle_names")) == 2
    missing = new_site(**settings | {"GEO1000_S3_BUCKET": "missing"})
    assert "Cannot list the bucket" in missing.geo1000("restore", file, status=2)


def test_any_damage_to_a_backup_is_refused(file):
    with file.open("wb") as target, archive.writing(target, file.parent) as backup:
        backup.add("first", [b"a" * 600])
        backup.add("second", [b"b" * 600])
    archive.verify(file)
    whole, without_one = file.read_bytes(), BytesIO()
    with tarfile.open(file) as tar, tarfile.open(fileobj=without_one, mode="w") as fewer:
        for member in tar.getmembers()[1:]:
            fewer.addfile(member, tar.extractfile(member))
    cuts = [whole[:length] for length in range(0, 3700, 128)]
    for damaged in [*cuts, whole.replace(b"bbb", b"bcb", 1), without_one.getvalue(), b"a,b\n"]:
        file.write_bytes(damaged)
        with pytest.raises(Unusable, match="damaged, cut short, or not a backup"):
            archive.verify(file)


@pytest.fixture
def pictured(transactional_db, settings, tmp_path, frozen):
    settings.MEDIA_ROOT = tmp_path / "files"
    return observe(frozen, screenshots=[screenshot()])


@pytest.fixture
def after_the_rows(monkeypatch):
    """Has another connection do something whenever a backup has copied the rows."""

    def arrange(action):
        def add_then_act(backup, add_records=backups._add_records):
            add_records(backup)
            with ThreadPoolExecutor(1) as other:
                other.submit(action).result()
                other.submit(connections.close_all).result()

        monkeypatch.setattr(backups, "_add_records", add_then_act)

    return arrange


def test_a_backup_holds_each_screenshot_of_its_rows_once_and_no_later_one(
    pictured, frozen, file, after_the_rows
):
    observe(frozen, screenshots=[screenshot()])
    after_the_rows(lambda: observe(frozen, screenshots=[screenshot("red")]))
    assert backups.back_up(file) == set()
    names = [name for name, _ in archive.members(file) if "files/" in name]
    assert names == [f"files/{pictured.evidence.get().path}"]


def test_an_erasure_during_a_backup_makes_it_start_again(pictured, lead, file, after_the_rows):
    after_the_rows(lambda: erase(pictured.participant, actor=lead))
    assert backups.back_up(file) == set()
    for name, content in archive.members(file):
        assert not name.startswith("files/evidence/")
        if "observationtext" in name:
            assert gzip.decompress(content.read()) == b""


def test_a_lost_file_is_named_and_does_not_prevent_a_backup(pictured, file):
    name = pictured.evidence.get().path
    default_storage.delete(name)
    default_storage.save("uploads/waiting", ContentFile(b"a"))
    default_storage.save("full-bundles/1/1.zip", ContentFile(b"c"))
    default_storage.save("other/kept", ContentFile(b"b"))
    assert backups.back_up(file) == {name}
    assert [name for name, _ in archive.members(file) if "files/" in name] == ["files/other/kept"]
