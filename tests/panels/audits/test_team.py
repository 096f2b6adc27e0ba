import pytest
from django.urls import reverse

from panels.audits.models import Role
from panels.audits.permissions import Permission, permissions_of
from panels.audits.team.administration import appoint_lead, set_access
from panels.audits.team.members import get_member, set_roles
from panels.core.errors import Refused
from panels.countries.models import Country
from tests.factories import make_draft, make_member, make_user
from tests.panels.core.account_steps import NEW_PASSWORD, reset_password


def last_entry(audit):
    entry = audit.ledger.entries.latest("sequence")
    return entry.kind, entry.actor, entry.details


def test_a_lead_takes_more_roles_and_a_stale_edit_is_a_conflict(api, draft, lead):
    team = f"/api/v1/audits/{draft.slug}/team/"
    (read,) = api(lead).get(team).json()["results"]
    saved = api(lead).put(f"{team}{lead.pk}/", read | {"roles": ["judge", "lead"]}).json()
    assert saved["roles"] == ["lead", "judge"]
    details = {"user": lead.pk, "roles": ["lead", "judge"]}
    assert last_entry(draft) == ("team.roles_changed", lead, details)
    assert api(lead).put(f"{team}{lead.pk}/", read).status_code == 409


def test_the_last_active_lead_cannot_leave(api, draft, lead, administrator):
    second = make_member(draft, Role.LEAD, "second-lead")
    leave = f"/api/v1/audits/{draft.slug}/team/{lead.pk}/"
    set_access(second, is_active=False, actor=administrator)
    assert api(lead).delete(leave).status_code == 409
    with pytest.raises(Refused):
        set_roles(draft, lead, [Role.VIEWER], actor=lead)
    set_access(second, is_active=True, actor=administrator)
    assert api(lead).delete(leave).status_code == 204
    assert last_entry(draft)[0] == "team.member_removed"
    assert not permissions_of(lead, draft)


def test_roles_cannot_bring_in_an_outsider(api, draft, lead, administrator):
    address = f"/api/v1/audits/{draft.slug}/team/{administrator.pk}/"
    assert api(lead).put(address, {"roles": ["viewer"], "revision": 0}).status_code == 404


def test_only_a_lead_sees_the_team_and_only_an_administrator_the_people(api, client, draft):
    reviewer = make_member(draft, Role.REVIEWER)
    client.force_login(reviewer)
    for page in (reverse("audits:team", args=[draft.slug]), reverse("team:people")):
        assert client.get(page).status_code == 403
    team = [f"audits/{draft.slug}/team", f"audits/{draft.slug}/invitations"]
    for endpoint in [*team, "users", "invitations", "audits-without-lead"]:
        assert api(reviewer).get(f"/api/v1/{endpoint}/").status_code == 403


def test_an_administrator_cannot_open_or_take_a_led_audit(client, draft, administrator):
    client.force_login(administrator)
    assert client.get(draft.get_absolute_url()).status_code == 404
    assert client.get(reverse("team:appoint_lead", args=[draft.pk])).status_code == 404
    with pytest.raises(Refused):
        appoint_lead(draft, administrator, reason="Curious", actor=administrator)


def test_an_audit_whose_lead_was_deactivated_is_recovered_visibly(
    api, client, draft, lead, administrator
):
    heir = make_member(draft, Role.VIEWER)
    client.force_login(lead)
    api(administrator).patch(f"/api/v1/users/{lead.pk}/", {"is_active": False})
    assert client.get(draft.get_absolute_url()).status_code == 302
    assert last_entry(draft) == ("team.member_deactivated", administrator, {"user": lead.pk})
    client.force_login(administrator)
    page = client.get(reverse("team:people")).text
    assert draft.code_name in page
    assert "orion" not in page.lower()
    asked = {"user": heir.pk, "reason": "The lead left the firm"}
    api(administrator).post(f"/api/v1/audits-without-lead/{draft.pk}/lead/", asked)
    assert get_member(draft, heir.pk).roles == [Role.LEAD, Role.VIEWER]
    assert last_entry(draft)[:2] == ("team.lead_appointed_by_administrator", administrator)


def test_a_reset_link_from_an_administrator_is_in_the_ledger(
    api, client, draft, lead, administrator
):
    link = api(administrator).post(f"/api/v1/users/{lead.pk}/reset-link/").json()["link"]
    assert last_entry(draft) == ("team.reset_link_issued", administrator, {"user": lead.pk})
    reset_password(client, link)
    lead.refresh_from_db()
    assert lead.check_password(NEW_PASSWORD)
    assert Permission.MANAGE in permissions_of(lead, draft)


def test_reactivating_an_account_does_not_revive_its_sessions(client, lead, administrator):
    client.force_login(lead)
    for active in (False, True):
        set_access(lead, is_active=active, actor=administrator)
    assert client.get("/account/").status_code == 302


@pytest.mark.parametrize("field", ["is_active", "is_staff"])
def test_an_administrator_cannot_lock_themselves_out(administrator, field):
    with pytest.raises(Refused):
        set_access(administrator, actor=administrator, **{field: False})


def test_djangos_admin_shows_only_ones_own_designs(client, draft, lead, administrator):
    foreign = make_draft(make_user("other", may_create_audits=True), name="Foreign audit")
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/account/login/"
    client.force_login(lead)
    for listing in ("/admin/audits/audit/", "/admin/countries/country/"):
        page = client.get(listing).text
        assert draft.name in page
        assert foreign.name not in page
    assert foreign.name not in client.get(f"/admin/audits/audit/{foreign.pk}/", follow=True).text
    for outsider in (administrator, make_member(draft, Role.JUDGE)):
        client.force_login(outsider)
        assert draft.name not in client.get("/admin/countries/country/").text


def test_djangos_admin_changes_nothing(client, draft, lead):
    client.force_login(lead)
    country = f"/admin/countries/country/{Country.objects.first().pk}"
    assert client.get(f"{country}/change/").status_code == 200
    for page in (f"{country}/change/", f"{country}/delete/", "/admin/countries/country/add/"):
        assert client.post(page, {"post": "yes"}).status_code == 403
    for page in ("password_change/", f"r/1/{draft.pk}/", "core/user/"):
        assert client.get(f"/admin/{page}").status_code == 404


def test_a_change_of_name_leaves_the_old_one_in_the_ledger(api, client, draft, lead):
    before = lead.name
    client.force_login(lead)
    assert client.post("/account/name/", {"name": " Işıl "}).url == "/account/"
    assert "Işıl" in client.get("/account/").text
    renamed = ("team.member_renamed", lead, {"user": lead.pk, "before": before, "after": "Işıl"})
    assert last_entry(draft) == renamed

    for name, status in [(" ", 400), ("x" * 151, 400), ("Işıl", 200)]:
        assert api(lead).put("/api/v1/account/name/", {"name": name}).status_code == status
    assert last_entry(draft) == renamed
    assert api(lead).put("/api/v1/account/name/", {"name": "Ada"}).json() == {"name": "Ada"}
    assert [version.name for version in lead.history.all()[:3]] == ["Ada", "Işıl", before]
