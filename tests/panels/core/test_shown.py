"""A form acts on what its page showed, or says what has changed."""

import pytest

from panels.audits.models import Membership
from panels.audits.team.members import set_roles
from tests.factories import make_user
from tests.pages import hidden_fields


@pytest.fixture
def member(draft):
    user = make_user("member")
    Membership.objects.create(audit=draft, user=user, role="viewer")
    return user


@pytest.fixture
def removal(client, draft, lead, member):
    client.force_login(lead)
    return f"/audits/{draft.slug}/team/{member.pk}/remove/"


def test_an_old_page_names_what_changed_and_acts_when_sent_again(
    client, removal, draft, lead, member
):
    old = hidden_fields(client.get(removal))
    set_roles(draft, member, ["reviewer"], actor=lead)

    refused = client.post(removal, old)
    assert "these changed after you opened the page: Roles." in refused.text
    assert draft.memberships.filter(user=member).exists()

    assert client.post(removal, hidden_fields(refused)).status_code == 302
    assert not draft.memberships.filter(user=member).exists()


def test_reading_in_another_language_is_no_change(client, removal):
    page = client.get(removal, headers={"Accept-Language": "tr"})
    assert 'lang="tr"' in page.text
    assert client.post(removal, hidden_fields(page)).status_code == 302
