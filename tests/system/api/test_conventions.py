import pytest
from django.core.management import call_command
from django.urls import URLResolver
from playwright.sync_api import expect
from rest_framework.test import APIClient

from geo1000 import api as root
from geo1000.urls import endpoints
from panels.audits.tokens.actions import create_token
from panels.core.api import throttling
from panels.core.api.endpoints import Endpoint
from tests.factories import make_user

AUDIT = '{"name": "A", "entity": "B", "product": "C", %s}'


def detail_of(response, status):
    assert (response.status_code, response["Content-Type"]) == (status, "application/problem+json")
    assert response.json()["status"] == status
    return response.json()["detail"]


def views(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from views(pattern.url_patterns)
        elif pattern.name != "docs":
            yield pattern.callback.cls


def operations():
    for path, methods in root.openapi_schema()["paths"].items():
        yield from ((path, method, operation) for method, operation in methods.items())


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")

    assert "/api/v1/audits/" in (tmp_path / "schema.yml").read_text()


def test_every_endpoint_stands_on_the_shared_base():
    assert [view for view in views(endpoints) if not issubclass(view, Endpoint)] == []


def test_every_operation_documents_its_errors_and_no_reply_is_a_bare_list():
    for path, method, operation in operations():
        replies = operation["responses"]
        assert list(replies["4XX"]["content"]) == ["application/problem+json"]
        names = [parameter["name"] for parameter in operation.get("parameters", [])]
        assert ("Idempotency-Key" in names) == (method == "post")
        for reply in replies.values():
            shape = reply.get("content", {}).get("application/json", {}).get("schema", {})
            assert shape.get("type") != "array", path


def test_the_index_says_who_calls_and_its_links_work(draft, lead, client):
    token = create_token(name="Script", actor=lead)[1]
    headers = {"Authorization": f"Bearer {token}"}

    index = client.get("/api/v1/", headers=headers).json()

    assert index["user"]["email"] == lead.email
    assert client.get("/api/v1/").json() == index | {"user": None}
    assert {client.get(link, headers=headers).status_code for link in index["links"].values()} == {
        200
    }


@pytest.mark.parametrize("path", ["/api/", "/api/v2/audits/", "/api/v1/none/", "/api/v1/audits"])
@pytest.mark.parametrize("method", ["get", "post"])
def test_an_unknown_address_is_a_problem(db, path, method):
    client = APIClient(enforce_csrf_checks=True)

    assert detail_of(getattr(client, method)(path), 404).startswith("Not found.")


def test_refusals_of_every_kind_are_problems(api, lead):
    client = api(lead)

    assert "DELETE" in detail_of(client.delete("/api/v1/audits/"), 405)
    assert "csv" in detail_of(client.post("/api/v1/audits/", "a", content_type="text/csv"), 415)
    assert "host" in detail_of(client.get("/api/v1/", headers={"host": "example.org"}), 400)
    assert "credentials" in detail_of(APIClient().get("/api/v1/audits/"), 401)
    assert "NUL" in detail_of(client.get("/api/v1/audits/?kind=%00"), 400)
    assert "beyond" in detail_of(client.get(f"/api/v1/evaluations/{10**30}/"), 400)


def test_a_server_fault_is_a_problem_that_keeps_its_cause_private(db, monkeypatch):
    monkeypatch.setattr(root, "site_link", lambda route: {}["a secret"])

    reply = APIClient(raise_request_exception=False).get("/api/v1/")

    assert "secret" not in detail_of(reply, 500)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "JSON object"),
        ("[]", "JSON object"),
        ("null", "JSON object"),
        (b'{"name": "\xff"}', "UTF-8"),
        (AUDIT % r'"owner": "\ud800"', "JSON object"),
        (AUDIT % '"min_cover": NaN', "JSON object"),
        (AUDIT % '"min_cover": 1e999', "JSON object"),
        (AUDIT % '"min_cover": "NaN"', "number"),
        (AUDIT % r'"\u0000": 1', "NUL"),
        (AUDIT % f'"seed": {10**30}', "beyond"),
        (AUDIT % f'"a": {"[" * 30}{"]" * 30}', "nested"),
        (AUDIT % f'"a": {"[" * 100_000}{"]" * 100_000}', "nested"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_body_that_cannot_be_stored_is_refused_with_its_cause(api, lead, body, cause):
    reply = api(lead).post("/api/v1/audits/", body, content_type="application/json")

    assert cause in detail_of(reply, 400)


def test_following_next_gives_each_row_once(api, draft, lead):
    address, codes = f"/api/v1/audits/{draft.slug}/countries/?page_size=3", []
    while address:
        page = api(lead).get(address).json()
        address, codes = page["next"], codes + [row["code"] for row in page["results"]]

    assert codes == ["EG", "MT", "TR", "US"]


@pytest.mark.parametrize("part", ["matrix", "judging"])
def test_a_table_is_exported_whatever_the_client_accepts(api, frozen, lead, part):
    address = f"/api/v1/audits/{frozen.slug}/{part}/export/csv/"

    reply = api(lead).get(address, headers={"accept": "text/csv"})

    assert (reply.status_code, reply["Content-Type"][:8]) == (200, "text/csv")


def test_each_caller_is_throttled_apart_without_a_query(
    api, lead, settings, monkeypatch, django_assert_num_queries
):
    settings.API_RATE, settings.API_ANONYMOUS_RATE = 2, 1
    clients = [api(user) for user in (lead, lead, lead, make_user("other"), None, None)]
    monkeypatch.setattr(throttling, "time", lambda: 615.0)

    with django_assert_num_queries(0):
        replies = [client.get("/api/v1/") for client in clients]

    assert [reply.status_code for reply in replies] == [200, 200, 429, 200, 200, 429]
    assert "45" in detail_of(replies[2], 429)
    assert replies[2]["Retry-After"] == "45"
    monkeypatch.setattr(throttling, "time", lambda: 660.0)
    assert api(lead).get("/api/v1/").status_code == 200


@pytest.mark.slow
def test_the_reference_works_under_the_content_security_policy(visit, lead, draft, live_server):
    page = visit("/api/v1/docs/#/audits/audits_list", lead)

    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text(draft.slug)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(address.startswith(live_server.url) for address in fetched)
