"""Makes 0.1.0.tar.xz, which never changes afterwards: make_archive.py ARCHIVE

Run it in a checkout of commit 6595445, with that checkout on PYTHONPATH, an empty folder in
GEO1000_DATA_DIR, and the address of an empty PostgreSQL database in POSTGRESQL_URL.
"""

# ruff: noqa: E402 (models can be imported only once the site is open)

import json
import os
import shutil
import subprocess
import sys
import tarfile
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from geo1000.installation import open_site

open_site()

from django.conf import settings
from django.db import connection
from django.utils import timezone
from geo1000.cards.models import PublishedCard
from geo1000.workflow.figures.recompute import recompute
from geo1000.workflow.freezing.actions import freeze
from geo1000.workflow.observations.erasure import erase, start_erasing
from geo1000.workflow.observations.imports.observations import ObservationImport
from geo1000.workflow.observations.imports.ratings import RatingImport
from geo1000.workflow.starting.loading import load_study
from tests.cards.publishing import close, publish
from tests.fieldwork.helpers import invited, observe, screenshot
from tests.judging.helpers import judge

from geo1000.demo.importing import import_rows
from geo1000.demo.story import build_demo
from panels.audits.models import ApiToken, Invitation, Role
from panels.audits.team.invitations import invite
from panels.audits.tokens.actions import create_token
from panels.audits.waves import open_wave
from panels.fieldwork import keys, participation, vendors
from panels.fieldwork.capture import Capture
from panels.fieldwork.validity import check_validity
from panels.judging.settling import close_judging
from tests.factories import make_draft, make_frozen, make_user


def changed_hands(lead):
    """ALICE agreed and went idle. BOB then took her slot, and answered."""
    audit = make_frozen(lead, name="Vendor audit")
    slot = audit.slots.filter(wave__number=1, country="US").earliest("number")
    vendors.make_entry_links(audit, audit.slots.filter(pk=slot.pk), actor=lead)
    entry = keys.entry_key(audit.entry_links.get())
    idle = vendors.claim_slot(entry, "ALICE", "first device")
    audit.slots.filter(pk=slot.pk).update(held_until=timezone.now() - timedelta(minutes=1))
    answering = vendors.claim_slot(entry, "BOB", "second device")
    capture = Capture(answer="The second arrival's answer.", screenshots=[screenshot("teal")])
    judge(participation.submit(answering, capture).observation)
    code = participation.completion_code(keys.person_with(answering))
    waiting = invited(audit, audit.slots.filter(wave__number=1, country="TR").earliest("number"))
    return {
        "slug": audit.slug,
        "slot": slot.number,
        "entry_key": entry,
        "idle_key": idle,
        "answering_key": answering,
        "completion_code": code,
        "waiting_key": waiting,
    }


def every_kind_of_record(lead):
    audit = make_frozen(lead, name="Published audit")
    answers = {"navy": "Teleskop üretir.\r\n", "red": "تَصْنَعُ التلسكوبات 🔭", "green": "Erased"}
    for colour, answer in answers.items():
        last = judge(observe(audit, answer, screenshots=[screenshot(colour)]), "ISSUE", note="No.")
    erase(last.participant, actor=lead)
    check_validity(judge(observe(audit)), "WRONG_PROMPT", note="Another prompt", actor=lead)
    queued = judge(observe(audit, "Its erasure waits in the queue."))
    row = {"country": "TR", "language": "tr", "observed_at": timezone.now().isoformat()}
    row |= {"answer": "Alındı", "outcome": "", "error": "", "drift": "", "invalid": ""}
    judged = {"outcome": "ISSUE", "drift": "MATCHED_LANGUAGE"}
    rows = [
        {"id": "judged", **row, **judged},
        {"id": "invalid", **row, **judged, "invalid": "WRONG_PROMPT"},
        {"id": "rated", **row},
        {"id": "rated-once", **row, "answer": ""},
    ]
    import_rows(ObservationImport, "answers", rows, actor=lead, slug=audit.slug)
    close(audit)
    rated = [("rated", "Ayse"), ("rated", "ayse"), ("rated-once", "Ayse")]
    rows = [{"observation": code, "judge": name, **judged} for code, name in rated]
    import_rows(RatingImport, "ratings", rows, actor=lead, slug=audit.slug)
    close_judging(audit, "tr", "No second judge is left.", actor=lead)
    publish(audit)
    recompute(audit)
    return audit, queued.participant


def mandarin_audit(lead):
    cells = {("GB", "en"): 60_000_000, ("CN", "cmn"): 1_400_000_000}
    audit = make_draft(lead, name="Mandarin audit", cells=cells, frame_source="cldr", waves=1)
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(), actor=lead)
    import_rows(ObservationImport, "answers", mandarin_rows(), actor=lead, slug=audit.slug)
    close(audit)
    publish(audit)
    recompute(audit)


def mandarin_rows():
    """Every answer in English passes, and none in Mandarin does."""
    places = [("GB", "en", "PASS", ""), ("CN", "cmn", "ISSUE", "FACT")]
    return [
        {"id": f"{country}{number}", "country": country, "language": language}
        | {"outcome": outcome, "error": error, "drift": "MATCHED_LANGUAGE"}
        for country, language, outcome, error in places
        for number in range(40)
    ]


def mandarin_study(folder):
    folder.mkdir()
    header = {"name": "Mandarin study", "entity": "Example Instruments", "product": "Orion AI"}
    lines = [f'{name} = "{value}"' for name, value in header.items()]
    lines += ["format = 1", 'owner = "Example Audit Office"', "synthetic = true"]
    rows = [",".join(row) for row in (mandarin_rows()[0], *map(dict.values, mandarin_rows()))]
    (folder / "study.toml").write_text("\n".join(lines))
    (folder / "countries.csv").write_text("country,status\nGB,CE-4\nCN,CE-4\n")
    (folder / "languages.csv").write_text("language,support\nEnglish,LS-4\nMandarin,LS-4\n")
    (folder / "observations.csv").write_text("\n".join(rows).replace(",cmn,", ",Mandarin,"))
    return folder


def furnish(scratch):
    build_demo()
    lead = make_user("released-lead", may_create_audits=True)
    vendor = changed_hands(lead)
    audit, to_erase = every_kind_of_record(lead)
    mandarin_audit(lead)
    for study in (Path("tests/studies/awkward-cases"), mandarin_study(scratch / "mandarin")):
        publish(load_study(study, actor=lead).audit)
    token = create_token(name="Script", scope="write", actor=lead)[1]
    invitation = invite(audit, "invited@example.org", roles=[Role.VIEWER], actor=lead)[1]
    for model in (ApiToken, Invitation):  # or the test would run out
        model.objects.update(expires_at=timezone.now() + timedelta(days=36_500))
    cards = PublishedCard.objects.values("audit__slug", "version", "fingerprint", "bundle")
    return {
        "token": token,
        "invitation_key": invitation.split("/")[-2],
        "vendor": vendor,
        "cards": [{"slug": card.pop("audit__slug"), **card} for card in cards],
        "queued_job": str(start_erasing(to_erase, actor=lead).pk),
    }


def main():
    with TemporaryDirectory() as name:
        scratch, postgresql = Path(name), os.environ["POSTGRESQL_URL"]
        made = scratch / "made"
        made.mkdir()
        (made / "facts.json").write_text(json.dumps(furnish(scratch), indent=2))
        connection.cursor().execute("VACUUM")
        shutil.copytree(settings.DATA_DIR, made / "site", ignore=shutil.ignore_patterns("*.lock"))
        shutil.copy("docs/examples/audit_by_api.py", made)
        geo1000 = [sys.executable, "-m", "geo1000"]
        subprocess.run([*geo1000, "backup", made / "backup.tar"], check=True)
        moved = os.environ | {"DATABASE_URL": postgresql}
        subprocess.run([*geo1000, "restore", made / "backup.tar"], env=moved, check=True)
        options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000"]
        dump = subprocess.check_output(["pg_dump", *options, postgresql])
        statements = (line for line in dump.splitlines(True) if not line.startswith(b"\\"))
        (made / "postgresql.sql").write_bytes(b"".join(statements))
        with tarfile.open(sys.argv[1], "w:xz") as archive:
            archive.add(made, ".")


main()
