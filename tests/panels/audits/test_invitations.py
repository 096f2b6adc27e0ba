import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from panels.audits.models import Invitation, Role
from panels.audits.team import invitations
from panels.audits.team.invitations import invite
from panels.audits.team.members import set_roles
from panels.core.errors import Refused
from panels.core.models import User
from tests.factories import PASSWORD, make_draft, make_member, make_user
from tests.panels.core.account_steps import NEW_ACCOUNT, link_in, signed_in_as

ADDRESS = "newcomer@example.org"


def roles_of(audit, email=ADDRESS):
    return set(audit.memberships.filter(user__email=email).values_list("role", flat=True))


@pytest.fixture
def link(draft, lead):
    return invite(draft, "NewComer@example.org", roles=["viewer", "judge"], actor=lead)[1]


def test_a_link_makes_one_account_with_the_invited_address_and_roles(client, draft, link):
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert draft.name in client.get(link).text
    client.post(link, NEW_ACCOUNT | {"email": "chosen@example.org"})
    assert signed_in_as(client) == User.objects.get(email=ADDRESS, may_create_audits=False).pk
    assert roles_of(draft) == {"viewer", "judge"}
    assert draft.ledger.entries.latest("sequence").kind == "team.joined"
    assert Client().get(link).status_code == 404


def test_a_judge_learns_only_the_code_name(client, draft, lead, outbox):
    assert invite(draft, ADDRESS, roles=["judge"], by_email=True, actor=lead)[1] is None
    (message,) = outbox()
    for text in (message.body, client.get(link_in(message.body)).text):
        assert draft.code_name in text
        assert "orion" not in text.lower()


def test_users_text_stays_out_of_the_headers(draft, lead, outbox):
    lead.name = draft.name = "O'Neil\r\nBcc: other@example.org"
    invite(draft, ADDRESS, roles=["viewer"], by_email=True, actor=lead)
    (message,) = outbox()
    assert "O'Neil" in message.body
    assert "Neil" not in str(message.message().items())


def test_the_link_cannot_take_over_an_account(client, draft, lead, link):
    owner = make_user("newcomer")
    assert "cannot have a new account" in client.post(link, NEW_ACCOUNT).text
    assert not signed_in_as(client)
    client.force_login(lead)
    assert client.post(link).status_code == 403
    assert User.objects.get(email=ADDRESS).check_password(PASSWORD)
    assert roles_of(draft) == set()
    client.force_login(owner)
    client.post(link)
    assert roles_of(draft) == {"viewer", "judge"}


def test_taking_an_address_does_not_receive_its_later_invitations(client, link, outbox):
    client.post(link, NEW_ACCOUNT)
    other_lead = make_user("other-lead", may_create_audits=True)
    other = make_draft(other_lead)
    invite(other, ADDRESS, roles=["lead"], by_email=True, actor=other_lead)
    assert roles_of(other) == set()
    assert client.get(other.get_absolute_url()).status_code == 404
    page = Client().post(link_in(outbox()[0].body), NEW_ACCOUNT)
    assert "If you never made one" in page.text


def test_inviting_reads_the_same_whoever_has_an_account(api, client, draft, lead):
    def seen():
        reply = api(lead).post(
            f"/api/v1/audits/{draft.slug}/invitations/", {"email": ADDRESS, "roles": ["judge"]}
        )
        page = client.get(reply.json()["link"]).text
        return reply.status_code, set(reply.json()), len(page)

    before = seen()
    make_user("newcomer")
    assert seen() == before


@pytest.mark.parametrize("end", ["expired", "withdrawn", "sender left"])
def test_an_invitation_ends(api, client, draft, lead, link, end):
    if end == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif end == "withdrawn":
        listing = f"/api/v1/audits/{draft.slug}/invitations/"
        api(lead).delete(f"{listing}{api(lead).get(listing).json()['results'][0]['id']}/")
    else:
        set_roles(draft, lead, [], actor=make_member(draft, Role.LEAD, "second-lead"))
    assert client.post(link, NEW_ACCOUNT).status_code == 404


def test_a_lead_cannot_reach_another_audits_invitation(api, client, link):
    other_lead = make_user("other-lead", may_create_audits=True)
    slug, pk = make_draft(other_lead).slug, Invitation.objects.get().pk
    client.force_login(other_lead)
    assert client.post(reverse("audits:revoke_invitation", args=[slug, pk])).status_code == 404
    assert api(other_lead).delete(f"/api/v1/audits/{slug}/invitations/{pk}/").status_code == 404


def test_only_an_administrator_invites_to_the_site(api, administrator, lead):
    asked = {"email": ADDRESS, "may_create_audits": True}
    assert api(lead).post("/api/v1/invitations/", asked).status_code == 403
    key = api(administrator).post("/api/v1/invitations/", asked).json()["link"].split("/")[-2]
    assert api(make_user("newcomer")).post("/api/v1/acceptances/", {"key": key}).status_code == 204
    assert User.objects.get(email=ADDRESS).may_create_audits


def test_invitations_need_mail_to_be_mailed_and_have_a_daily_limit(draft, lead, link, monkeypatch):
    with pytest.raises(Refused, match="sends no e-mail"):
        invite(draft, ADDRESS, roles=["judge"], by_email=True, actor=lead)
    monkeypatch.setattr(invitations, "MOST_IN_A_DAY", 1)
    with pytest.raises(Refused, match="a day"):
        invite(draft, ADDRESS, roles=["judge"], actor=lead)


def test_a_second_invitation_adds_to_the_first(client, draft, lead, link):
    second = invite(draft, ADDRESS, roles=["reviewer"], actor=lead)[1]
    assert "Judge, Reviewer, Viewer" in client.get(second).text
    client.post(second, NEW_ACCOUNT)
    assert roles_of(draft) == {"viewer", "judge", "reviewer"}
    assert not invitations.pending()


def test_the_first_link_still_works_and_grants_only_what_it_did(client, draft, lead, link):
    second = invite(draft, ADDRESS, roles=["lead"], actor=lead)[1]
    client.post(link, NEW_ACCOUNT)
    assert roles_of(draft) == {"viewer", "judge"}
    client.post(second)
    assert roles_of(draft) == {"viewer", "judge", "lead"}


def test_a_removed_member_cannot_rejoin_by_an_open_invitation(client, draft, lead, link):
    member = make_member(draft, Role.AUDITOR, "newcomer")
    set_roles(draft, member, [], actor=lead)
    client.force_login(member)
    assert client.post(link).status_code == 404
    assert roles_of(draft) == set()


def test_an_open_invitation_does_not_give_back_a_role_that_was_taken(client, draft, lead, link):
    member = make_member(draft, Role.VIEWER, "newcomer")
    set_roles(draft, member, ["auditor"], actor=lead)
    client.force_login(member)
    client.post(link)
    assert roles_of(draft) == {"auditor", "judge"}


def test_a_lapsed_invitation_stays_dead_when_its_sender_leads_again(client, draft, lead, link):
    other = make_member(draft, Role.LEAD, "second-lead")
    set_roles(draft, lead, ["viewer"], actor=other)
    set_roles(draft, lead, ["lead"], actor=other)
    assert client.get(link).status_code == 404


def test_an_open_invitation_does_not_give_back_the_right_to_start_audits(
    api, client, administrator, lead
):
    link = invite(None, lead.email, may_create_audits=True, actor=administrator)[1]
    api(administrator).patch(f"/api/v1/users/{lead.pk}/", {"may_create_audits": False})
    client.force_login(lead)
    client.post(link)
    assert not User.objects.get(pk=lead.pk).may_create_audits
