from datetime import timedelta
from itertools import product
from string import ascii_uppercase

import pytest
from django.template import Context, Template
from django.urls import reverse

from geo1000.admin import site
from panels.audits.design.drafts import delete_record, save_record
from panels.audits.design.prompts import delete_prompt
from panels.audits.models import Prompt, PromptText, Role
from panels.audits.permissions import permissions_of
from panels.core import editing
from panels.countries.models import Country
from panels.history import changes, events
from tests.factories import make_draft, make_member, make_user


@pytest.fixture
def malta(draft, lead):
    country = Country.objects.get(audit=draft, code="MT")
    country.status = "CE-0"
    editing.save(country, actor=lead, reason="The vendor <b>withdrew</b>")
    return country


@pytest.fixture
def bulk(draft, lead):
    taken = set(Country.objects.values_list("code", flat=True))
    codes = [a + b for a, b in product(ascii_uppercase, repeat=2) if a + b not in taken][:250]
    countries = [Country(audit=draft, code=code, population=1) for code in codes]
    editing.create_all(countries, actor=lead, reason="Imported")
    return [str(country) for country in countries]


def record_url(audit, record):
    return reverse("history:record", args=[audit.slug, record._meta.label_lower, record.pk])


def test_an_event_says_who_changed_what_and_why(draft, malta):
    event = events.events(draft)[0][0]
    assert (event.actor, event.reason, event.size) == ("Lead", "The vendor <b>withdrew</b>", 1)
    (difference,) = event.changes[0].differences
    assert (difference.label, difference.before[:5], difference.after[:5]) == (
        "Status",
        "CE-4 ",
        "CE-0 ",
    )


def test_a_reason_stays_text_on_each_page(client, draft, lead, malta):
    client.force_login(lead)
    pages = [reverse(name, args=[draft.slug]) for name in ("history:events", "history:changes")]
    for page in [*pages, record_url(draft, malta)]:
        assert "The vendor &lt;b&gt;withdrew" in client.get(page).text


def test_a_bulk_change_is_one_event(draft, bulk, django_assert_max_num_queries, monkeypatch):
    monkeypatch.setattr(events, "BATCH", 100)
    with django_assert_max_num_queries(30 + 2 * len(changes.shown_models())):
        event = events.events(draft)[0][0]
    assert event.tallies == [events.Tally("Country", "added", 250)]


def test_a_page_of_changes_takes_no_query_for_each(draft, lead, bulk, django_assert_num_queries):
    editing.update_all(list(draft.country_set.all()), ["status"], actor=lead)
    models = changes.shown_models().values()
    # One for each model's newest changes, then the versions on the page and those before them.
    with django_assert_num_queries(len(models) + 3):  # one of them for added reserves
        assert len(events.changes(draft)[0]) == events.CHANGES_ON_A_PAGE


def test_paging_through_an_event_gives_each_change_once(api, draft, lead, bulk):
    base = f"/api/v1/audits/{draft.slug}/history/"
    event = api(lead).get(base).json()["results"][0]
    page = api(lead).get(f"{base}changes/", {k: event[k] for k in ("since", "until")}).json()
    names = [change["name"] for change in page["results"]]
    while page["next"]:
        page = api(lead).get(page["next"]).json()
        names += [change["name"] for change in page["results"]]
    assert names == bulk[::-1]


def test_paging_gives_each_event_once(draft, lead, malta, monkeypatch):
    monkeypatch.setattr(events, "PAUSE", timedelta(0))
    seen, until = events.events(draft)
    assert until
    while until:
        page, until = events.events(draft, until=until)
        seen += page
    stored = sum(changes.versions_in(draft, m).count() for m in changes.shown_models().values())
    assert len({event.since for event in seen}) == len(seen) == stored


def test_a_removed_record_keeps_its_history(client, draft, lead):
    wording = PromptText.objects.filter(audit=draft).first()
    delete_record(Prompt.objects.get(audit=draft), actor=lead)
    client.force_login(lead)
    page = client.get(record_url(draft, wording)).text
    assert "Removed" in page
    assert wording.text in page


def test_records_removed_together_each_name_who_removed_them(draft, lead):
    delete_prompt(Prompt.objects.get(audit=draft), actor=lead)
    removals = PromptText.history.filter(history_type="-")
    assert [version.history_user for version in removals] == [lead] * 3


def test_another_audits_record_is_not_found(client, api, draft, lead):
    foreign = Country.objects.filter(audit=make_draft(make_user("b", may_create_audits=True)))[0]
    client.force_login(lead)
    assert client.get(record_url(draft, foreign)).status_code == 404
    assert client.get(record_url(draft, foreign.audit)).status_code == 404
    base = f"/api/v1/audits/{draft.slug}/history"
    assert api(lead).get(f"{base}/audits.audit/{draft.pk}/").json()["results"][0]["actor"] == "Lead"
    for address in [f"countries.country/{foreign.pk}", "core.user/1", "audits.audit/x"]:
        assert api(lead).get(f"{base}/{address}/").status_code == 404


def test_a_blinded_model_is_left_out(client, draft, lead, malta, monkeypatch, request):
    monkeypatch.setattr(Country, "blinded", True, raising=False)
    changes.shown_models.cache_clear()
    request.addfinalizer(changes.shown_models.cache_clear)
    client.force_login(lead)
    assert "withdrew" not in client.get(reverse("history:events", args=[draft.slug])).text
    assert client.get(record_url(draft, malta)).status_code == 404


@pytest.mark.parametrize(
    ("role", "status"),
    [(Role.REVIEWER, 200), (Role.VIEWER, 403), (Role.AUDITOR, 403), (Role.JUDGE, 404)],
)
def test_history_and_ledger_need_the_role(client, api, draft, role, status):
    member = make_member(draft, role)
    client.force_login(member)
    for part in ("history", "ledger"):
        assert client.get(f"/audits/{draft.slug}/{part}/").status_code == status
        assert api(member).get(f"/api/v1/audits/{draft.slug}/{part}/").status_code == status


def test_the_link_is_for_those_who_may_follow_it(draft, lead):
    prompt = Prompt(audit=draft, name="Second")
    save_record(prompt, actor=lead)

    def link(user):
        view = type("View", (), {"granted": permissions_of(user, draft)})()
        context = Context({"audit": draft, "view": view, "record": prompt})
        return Template("{% load history %}{% history_link record %}").render(context)

    assert record_url(draft, prompt) in link(lead)
    assert link(make_member(draft, Role.VIEWER)) == ""


def test_no_plural_in_the_admin_is_made_by_adding_an_s():
    assert [m for m in site._registry if "verbose_name_plural" not in m._meta.original_attrs] == []


def test_a_question_audits_history_speaks_of_questions(question_draft):
    subjects = {change.subject for change in events.changes(question_draft)[0]}
    assert ("Question" in subjects, "prompt" in str(subjects).lower()) == (True, False)
