import re

import pytest
from django.urls import reverse

from panels.audits.models import Role
from tests.factories import make_member
from tests.sentinels.alarming import close_every_wave


@pytest.fixture
def unfolded(client):
    def stages(audit, user, route="lifecycle:home"):
        client.force_login(user)
        page = client.get(reverse(route, args=[audit.slug])).text
        assert page.count('aria-current="page"') == 1
        return re.findall(r'class="stage" open>\s*<summary>(\w+)', page)

    return stages


def test_a_draft_unfolds_its_design(draft, lead, unfolded):
    assert unfolded(draft, lead) == ["Design"]


def test_each_role_finds_its_own_work_unfolded_beside_the_page_shown(frozen, lead, unfolded):
    roles = (Role.AUDITOR, Role.REVIEWER, Role.VIEWER)
    found = [unfolded(frozen, make_member(frozen, role)) for role in roles]
    assert found == [["Fieldwork"], ["Results", "Review"], ["Results"]]
    assert unfolded(frozen, lead, "sentinels:matrix") == ["Fieldwork", "Settings"]  # what fits
    close_every_wave(frozen)
    assert unfolded(frozen, lead) == ["Results", "Sharing"]


@pytest.mark.parametrize("state", ["draft", "frozen", "question_draft", "question_audit"])
def test_no_page_shows_more_than_twelve_links_at_first(request, state, lead, client):
    audit = request.getfixturevalue(state)
    audit.memberships.create(user=lead, role=Role.REVIEWER)
    client.force_login(lead)

    def sidebar(address):
        return re.search('class="sidebar".*?</nav>', client.get(address).text, re.DOTALL)[0]

    home = audit.get_absolute_url()
    firsts = re.findall(r'</summary>\s*<ul><li><a href="([^"]+)"', sidebar(home))
    shown = list(map(sidebar, firsts))
    audit.memberships.create(user=lead, role=Role.AUDITOR)
    for links in [*shown, sidebar(home)]:
        unfolded = re.sub('<details class="stage">.*?</details>', "", links, flags=re.DOTALL)
        assert unfolded.count("<a ") <= 12
    assert len(firsts) >= 4
