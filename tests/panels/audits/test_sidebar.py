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
    assert found == [["Fieldwork"], ["Review"], ["Results"]]
    assert unfolded(frozen, lead, "sentinels:matrix") == ["Design", "Fieldwork"]
    close_every_wave(frozen)
    assert unfolded(frozen, lead) == ["Results"]
