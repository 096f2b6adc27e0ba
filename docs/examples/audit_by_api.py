"""From nothing to a verified card, by the API alone: audit_by_api.py SITE_URL

GEO1000_TOKEN holds a read-and-write token of someone who may start audits. The answers and
ratings are made up, so the audit is marked as synthetic. Its card becomes public.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from uuid import uuid4

import httpx

authorization = {"Authorization": f"Bearer {os.environ['GEO1000_TOKEN']}"}
site = httpx.Client(base_url=f"{sys.argv[1]}/api/v1/", headers=authorization, timeout=60)


def call(method, path, files=None, **body):
    """The reply, or the result of the job that it starts."""
    headers = {"Idempotency-Key": str(uuid4())} if method == "POST" else {}
    reply = site.request(method, path, json=body or None, files=files, headers=headers)
    if reply.is_error:
        sys.exit(f"{method} {path}: {reply.json()['detail']}")
    if reply.status_code != 202:
        return reply.json() if reply.content else None
    while (job := call("GET", f"jobs/{reply.json()['id']}/"))["state"] in ("queued", "running"):
        time.sleep(0.5)
    return job["result"] if job["state"] == "done" else sys.exit(" ".join(job["errors"]))


def every(path):
    while path:
        page = call("GET", path)
        yield from page["results"]
        path = page["next"]


# Design
slug = call(
    "POST",
    "audits/",
    name="Pilot by API",
    entity="Example Instruments",
    product="Orion AI",
    owner="Example Audit Office",
    synthetic=True,
    people_per_wave=40,
    fairness_target=0,
)["slug"]
audit = f"audits/{slug}/"
countries = {c["code"]: c["revision"] for c in every(f"{audit}countries/")}
markets = {code: countries.pop(code) for code in ("GB", "TR")}
call("POST", f"{audit}countries/bulk/", revisions=markets, status="CE-4")
call("POST", f"{audit}countries/bulk/", revisions=countries, status="CE-1")
call("POST", f"{audit}languages/", languages=["en", "tr"], sets=["CORE"], reason="Main markets")
wordings = {"en": "What does Example Instruments do?", "tr": "Example Instruments ne iş yapar?"}
[prompt] = every(f"{audit}prompts/")
call("PATCH", f"{audit}prompts/{prompt['id']}/", wordings=wordings, revision=prompt["revision"])
fact = {"statement": "It makes telescopes.", "source": "Company register", "as_of": "2026-01-01"}
call("POST", f"{audit}facts/", **fact)
call("POST", f"{audit}freeze/")

# Fieldwork, with the lead as the only auditor
[me] = every(f"{audit}team/")
call("PUT", f"{audit}team/{me['user']}/", roles=["lead", "auditor"], revision=me["revision"])
call("POST", f"{audit}waves/1/open/")
answers = {"en": "It makes telescopes.", "tr": "Teleskop üretir."}
codes = []
for slot in every(f"{audit}slots/?wave=1"):
    path = f"{audit}slots/{slot['number']}/observations/"
    codes.append(call("POST", path, answer=answers[slot["language"]], asker="participant")["code"])
call("POST", f"{audit}waves/1/close/", reason="Every slot of the pilot is answered.")

# Two judges' ratings, made elsewhere
rows = "".join(
    f"{code},{judge},PASS,MATCHED_LANGUAGE\n" for code in codes for judge in ("first", "second")
)
ratings = {"file": ("ratings.csv", f"observation,judge,outcome,drift\n{rows}".encode())}
call("POST", f"{audit}observations/import-ratings/", files=ratings)

# The card. With a reviewer on the team, it would wait for their approval.
call("POST", f"{audit}publications/")
card = call("GET", f"cards/{slug}/")
bundle = Path(f"{slug}.zip")
bundle.write_bytes(site.get(card["links"]["bundle"]).content)
print(card["links"]["page"], flush=True)
subprocess.run(["geo1000", "verify", bundle, "--fingerprint", card["fingerprint"]], check=True)
