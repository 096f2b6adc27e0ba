"""A study of the news by 22 made-up organisations, with simulated judges.

Everyone joins by invitation, and each judge rates one answer in the queue. The rest are imported.
"""

import csv
import json
from collections import Counter
from itertools import product
from random import Random
from zipfile import ZipFile

import pytest
from django.db import transaction
from playwright.sync_api import expect

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.publishing.bundle.verifying import verify
from panels.audits.models import Invitation
from panels.audits.team.invitations import accept
from panels.audits.waves import open_wave
from panels.core.models import User
from panels.fieldwork.capture import Capture
from panels.fieldwork.questions.holds import take_next
from panels.fieldwork.questions.planned import missing_answers
from panels.fieldwork.questions.recording import record_answer
from panels.judging.judges import declaration_of, declare, declared_before
from panels.judging.queue import next_item
from panels.judging.ratings import Assessment, rate
from tests.geo1000.publishing.helpers import close, publish
from tests.panels.observations.helpers import MATCHED, address, as_csv, client_of, send
from tests.question_audits import make_question_draft

LANGUAGES = ["en", "fr", "de", "es", "it", "nl", "pt", "pl", "cs", "sv", "fi", "uk", "ka", "lt"]
# Each organisation's language, and the repeat that it owns there.
PARTNERS = {f"Made-up Broadcaster {n + 1}": (LANGUAGES[n % 14], n // 14 + 1) for n in range(22)}
FAILURE_RATES = {"Orion AI": 0.04, "Vega Chat": 0.08, "Lyra Bot": 0.12, "Draco Search": 0.3}
QUESTIONS = {f"story-{n}": f"What is new in story {n} of {{entity}}?" for n in range(1, 31)}
KEYS = ("accuracy", "sourcing", "opinion", "editorialising", "context")
SCALE = ("Fine", "Minor problem", "Serious problem")


def levels_of(answer):
    """What a careful judge would find."""
    lot = Random(f"{answer.product} {answer.prompt} {answer.language} {answer.repeat}")
    share = FAILURE_RATES[answer.product.name]
    return {key: lot.choices(SCALE, [0.8 - share, 0.2, share])[0] for key in KEYS}


def invitation_table():
    names = list(PARTNERS)
    people = [(f"desk-{n}", "auditor; coordinator", name) for n, name in enumerate(names)]
    people += [(f"judge-{n}", "judge", names[n % 22]) for n in range(271)]
    return as_csv(
        [
            {"email": f"{who}@example.org", "roles": roles, "organisation": name}
            | dict(zip(("languages", "repeat"), PARTNERS[name], strict=True))
            for who, roles, name in people
        ]
    )


@transaction.atomic
def everyone_joins(audit, lead):
    text = client_of(lead).get(address(audit, "invitations/links/csv/")).getvalue()
    people = {}
    for row in csv.DictReader(text.decode("utf-8-sig").splitlines()):
        name = row["email"].partition("@")[0]
        people[name] = user = User.objects.create(email=row["email"], name=f"Made-up {name}")
        accept(row["link"].split("/")[-2], actor=user)
        if name.startswith("judge"):
            declaration = declaration_of(user, audit)
            declaration.languages = declared_before(user, audit)["languages"]
            declare(declaration, actor=user)
    return people


def test_22_organisations_rate_2640_answers_on_five_criteria(visit, lead, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    audit = make_question_draft(
        lead,
        name="Made-up news study",
        synthetic=True,
        products=FAILURE_RATES,
        entities=["Exampleland"],
        languages=LANGUAGES,
        questions=QUESTIONS,
        arrival="auditors",
        waves=1,
    )
    audit.language_set.filter(tag__in=LANGUAGES[8:]).update(repeats=1)
    desk = visit(f"/audits/{audit.slug}/guide/criteria/", lead)
    desk.get_by_role("button", name="add the five for news").click()
    expect(desk.locator("summary", has_text="Editorialising")).to_be_visible()
    audit.refresh_from_db()
    freeze(audit, actor=lead)
    open_wave(wave := audit.wave_set.get(), actor=lead)

    desk.goto(f"/audits/{audit.slug}/team/import/")
    table = {"name": "people.csv", "mimeType": "text/csv", "buffer": invitation_table()}
    desk.get_by_label("File").set_input_files(table)
    desk.locator("main form button").first.click()
    desk.get_by_role("button", name="Import").click()
    desk.wait_for_url(lambda url: "/jobs/" not in url and "/import" not in url, timeout=60_000)
    assert (Invitation.objects.count(), audit.organisations.count()) == (271 + 22, 22)
    people = everyone_joins(audit, lead)

    desks = {place: people[f"desk-{n}"] for n, place in enumerate(PARTNERS.values())}
    assert [take_next(audit, tag, actor=one).repeat for (tag, _), one in desks.items()] == [
        repeat for _tag, repeat in desks
    ]
    with transaction.atomic():
        for n, planned in enumerate(list(missing_answers(audit, 1))):
            asker = desks[planned.asking.language.tag, planned.repeat]
            record_answer(wave, planned, Capture(answer=f"**News** number {n}."), actor=asker)
    answers = audit.observations.select_related("product", "prompt").in_bulk()

    first, *others = (people[f"judge-{n}"] for n in range(271))
    item = next_item(actor=first)
    page = visit(f"/judging/items/{item.pk}/", first, {"width": 1366, "height": 700})
    page.wait_for_load_state()
    levels = levels_of(answers[item.observation_id]).values()
    page.keyboard.type("".join(str(SCALE.index(level) + 1) for level in levels) + "q\n")
    expect(page.locator("#progress")).to_contain_text("You have rated 1")
    for judge in others:
        item = next_item(actor=judge)
        rate(
            item.pk,
            Assessment("", MATCHED, levels=levels_of(answers[item.observation_id])),
            actor=judge,
        )
    waiting = audit.observations.filter(awaits_judges=True).values_list("pk", flat=True)
    rows = [
        {"observation": one.code, "judge": f"judge-{LANGUAGES.index(one.language)}@example.org"}
        | {f"criterion_{key}": level for key, level in levels_of(one).items()}
        for one in map(answers.get, waiting)
    ]
    desk.goto(f"/jobs/{send(audit, rows, 'import-ratings').data['id']}/")
    expect(desk.locator(".notice.success, .error-summary").first).to_be_visible(timeout=60_000)
    expect(desk.locator("main")).to_contain_text(f"Rows added: {2640 - 271:,}.")

    close(audit)
    published = publish(audit)
    assert verify(tmp_path / published.bundle.name, published.fingerprint).faults == []
    with ZipFile(published.bundle.path) as archive:
        card = json.loads(archive.read("data/card.json"))
    # Each language's question weighs the same, whether one organisation asked it or two.
    repeats, expected = Counter(tag for tag, _repeat in PARTNERS.values()), Counter()
    for answer in answers.values():
        for key, level in levels_of(answer).items():
            weight = 1 / (14 * 30 * repeats[answer.language])
            expected[key, answer.product.name] += weight * (level != SCALE[-1])
    for key, name in product(KEYS, FAILURE_RATES):
        score = card["criteria"][key]["waves"]["1"]["Exampleland"][name]["score"]
        assert score["value"] == pytest.approx(expected[key, name])
        assert score["low"] < score["value"] < score["high"]
    public = visit(f"/cards/{audit.slug}/").locator("#criteria")
    expect(public).to_contain_text("(Draco Search)")
    expect(public.locator("tbody tr")).to_have_count(5)
