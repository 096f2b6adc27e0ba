"""Changing a bundle as a careful forger would."""

import json
from hashlib import sha256
from zipfile import ZipFile

from click.testing import CliRunner

from geo1000.cli import main
from geo1000.publishing.bundle.layout import contents_of
from panels.method.card import compute_card
from panels.method.digests import GENESIS, digest, link_hash
from panels.method.study_format import read_study


def run_verify(*arguments):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)], catch_exceptions=False)


def unpack(bundle, folder):
    with ZipFile(bundle) as archive:
        archive.extractall(folder)
    return folder


def replace(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def digests(root, paths):
    files = (path for path in paths if path.is_file())
    return {p.relative_to(root).as_posix(): sha256(p.read_bytes()).hexdigest() for p in files}


def rewrite_checksums(bag):
    for manifest, paths in (
        ("manifest-sha256.txt", (bag / "data").rglob("*")),
        ("tagmanifest-sha256.txt", bag.glob("[bm]*.txt")),
    ):
        lines = (f"{value}  {name}\n" for name, value in digests(bag, paths).items())
        (bag / manifest).write_text("".join(lines))


def rewrite_card(bag):
    (bag / "data/card.json").write_text(json.dumps(compute_card(read_study(bag))))


def rewrite_ledger(bag, **claims):
    data, previous = bag / "data", GENESIS
    entries = [json.loads(line) for line in (data / "ledger.jsonl").read_text().splitlines()]
    last = entries[-1]
    last["details"] |= contents_of(digests(data, data.rglob("*"))) | claims
    last["digest"] = digest({"actor": last["actor"], "details": last["details"]}, last["salt"])
    for entry in entries:
        fields = (entry[name] for name in ("sequence", "at", "kind", "digest"))
        previous = entry["hash"] = link_hash(previous, *fields)
    (data / "ledger.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    rewrite_checksums(bag)
