import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from rest_framework.test import APIClient

from panels.audits.models import ApiToken, Role
from panels.audits.team.administration import set_access
from panels.audits.tokens.actions import create_token
from panels.core.accounts.links import reset_link
from tests.factories import make_draft, make_member, make_user
from tests.panels.core.account_steps import reset_password


def bearer(key):
    return APIClient(headers={"Authorization": f"Bearer {key}"}, enforce_csrf_checks=True)


def program(user, **options):
    return bearer(create_token(name="Script", actor=user, **options)[1])


def ledger(audit, action="head"):
    return f"/api/v1/audits/{audit.slug}/ledger/{action}/"


def test_a_token_is_shown_once_and_stored_as_a_digest(api, draft, lead):
    key = api(lead).post("/api/v1/tokens/", {"name": "Script"}).json()["token"]
    assert bearer(key).get(ledger(draft)).status_code == 200
    assert key not in api(lead).get("/api/v1/tokens/").text + str(ApiToken.objects.values().get())


@pytest.mark.parametrize("caller", [APIClient(), bearer("wrong"), bearer(""), bearer("ü ü")])
def test_an_anonymous_call_gets_401(draft, caller):
    reply = caller.get(ledger(draft))
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_only_a_write_token_writes(draft, lead):
    assert program(lead).post(ledger(draft, "check")).status_code == 403
    assert program(lead, scope="write").post(ledger(draft, "check")).status_code == 202


def test_a_token_for_one_audit_reaches_only_that_audit_and_its_jobs(draft, lead):
    narrow = program(lead, scope="write", audit=draft)
    job = narrow.post(ledger(draft, "check")).json()["id"]
    assert narrow.get(f"/api/v1/jobs/{job}/").status_code == 200
    assert narrow.get(ledger(make_draft(lead))).status_code == 403


@pytest.mark.django_db
def test_a_token_cannot_let_anyone_in():
    owner = make_user("owner", is_staff=True, may_create_audits=True)
    audit, script = make_draft(owner), program(owner, scope="write")
    accounts = ["tokens", "invitations", "acceptances", f"users/{owner.pk}/reset-link"]
    for endpoint in [*accounts, f"audits/{audit.slug}/invitations"]:
        assert "A token cannot" in script.post(f"/api/v1/{endpoint}/").json()["detail"]
    assert script.put("/api/v1/account/name/", {"name": "Another"}).status_code == 403
    assert script.get("/account/tokens/").status_code == 302


@pytest.mark.parametrize("end", ["expired", "revoked", "new password", "deactivated"])
def test_a_token_ends(api, client, draft, lead, administrator, end):
    token, key = create_token(name="Script", actor=lead)
    if end == "expired":
        ApiToken.objects.update(expires_at=timezone.now())
    elif end == "revoked":
        assert api(administrator).delete(f"/api/v1/tokens/{token.pk}/").status_code == 404
        api(lead).delete(f"/api/v1/tokens/{token.pk}/")
    elif end == "new password":
        reset_password(client, reset_link(lead))
    else:
        set_access(lead, is_active=False, actor=administrator)
        set_access(lead, is_active=True, actor=administrator)
    assert bearer(key).get(ledger(draft)).status_code == 401


def test_use_is_noted_without_a_write_each_time(draft, lead):
    script = program(lead)
    script.get(ledger(draft))
    assert ApiToken.objects.get().last_used_at
    with CaptureQueriesContext(connection) as queries:
        script.get(ledger(draft))
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_judge_cannot_find_an_audit_through_tokens(api, client, draft):
    judge = make_member(draft, Role.JUDGE)
    client.force_login(judge)
    assert "orion" not in client.get("/account/tokens/").text.lower()
    asked = {"name": "Script", "audit": draft.slug}
    assert api(judge).post("/api/v1/tokens/", asked).status_code == 400


@pytest.mark.django_db
def test_the_schema_says_where_a_token_works(client):
    schema = client.get("/api/v1/schema/").json()
    assert schema["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert {"token": []} in schema["paths"]["/api/v1/audits/{slug}/team/"]["get"]["security"]
    assert {"token": []} not in schema["paths"]["/api/v1/tokens/"]["post"]["security"]


@pytest.mark.parametrize("days", [0, 366])
def test_no_caller_can_make_a_token_beyond_the_limits_of_its_life(lead, days):
    with pytest.raises(ValidationError):
        create_token(name="Script", days=days, actor=lead)


def test_the_tokens_page_and_the_footer_link_to_the_reference(client, lead):
    link = 'href="/api/v1/docs/"'
    assert link in client.get("/cards/").text.partition("<footer")[2]
    client.force_login(lead)
    assert link in client.get("/account/tokens/").text.partition("<footer")[0]
