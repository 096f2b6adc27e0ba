import pytest

from geo1000.publishing.versions import withdraw
from geo1000.results.recompute import recompute
from panels.audits.models import Membership, Role
from panels.audits.waves import open_wave
from panels.core.models import Job
from tests.factories import make_member
from tests.geo1000.publishing.helpers import judged_wave, publish, remove_an_answer
from tests.languages.reviewing import reviewer_of, set_gates, text_of
from tests.pages import hidden_fields
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge

NOTICE = "The public card is out of date. The records of its waves now give"


@pytest.fixture
def tasks(client, lead):
    def page(audit):
        recompute(audit)
        client.force_login(lead)
        return text_of(client.get(audit.get_absolute_url()))

    return page


def test_tasks_asks_for_a_correction_after_a_gate_fails(published, judged, tasks, api, lead):
    assert "out of date" not in tasks(judged)
    set_gates(judged, "en", prompt="FAILED")
    assert NOTICE in tasks(judged)
    (listed,) = api(lead).get(f"/api/v1/audits/{judged.slug}/cards/").data["results"]
    assert listed["reasons_to_correct"]
    Membership.objects.filter(user=reviewer_of(judged)).delete()
    publish(judged, "A prompt was not equivalent.")
    assert "out of date" not in tasks(judged)


def test_a_later_wave_leaves_the_card_of_an_earlier_one_current(published, judged, tasks, lead):
    open_wave(judged.wave_set.get(number=2), actor=lead)
    judge(observe(judged), "CRITICAL")
    assert "out of date" not in tasks(judged)
    remove_an_answer(judged)
    assert NOTICE in tasks(judged)
    withdraw(published, "An answer was invalid.", actor=lead)
    assert "out of date" not in tasks(judged)


def test_the_card_reports_a_wave_that_opened_early(client, frozen, lead):
    first = publish(judged_wave(frozen))
    assert "Wave 2 opened early" not in client.get(first.get_absolute_url()).text
    second = frozen.wave_set.get(number=2)
    open_wave(second, actor=lead)
    card = publish(judged_wave(frozen), "The second wave.")
    assert "Wave 2 opened early" in client.get(card.get_absolute_url()).text
    early = card.card["record"]["conduct"]["early_opens"][-1]
    assert (early["wave"], early["planned_start"]) == (2, str(second.starts_on))


@pytest.mark.parametrize("queued", [False, True])
def test_asking_a_reviewer_who_has_left_publishes_nothing(client, judged, lead, run_jobs, queued):
    reviewer, page = make_member(judged, Role.REVIEWER), f"/audits/{judged.slug}/publish/"
    client.force_login(lead)
    old = hidden_fields(client.get(page)) | {"last_wave": 1}
    if queued:
        client.post(page, old)
    Membership.objects.filter(user=reviewer).delete()
    said = "" if queued else client.post(page, old).text
    run_jobs()
    assert not judged.cards.exists()
    assert "Whether a reviewer must approve" in (said or Job.objects.latest("pk").errors[0])


def test_an_old_page_does_not_publish_other_verdicts(client, judged, lead, run_jobs):
    page = f"/audits/{judged.slug}/publish/"
    client.force_login(lead)
    old = hidden_fields(client.get(page)) | {"last_wave": 1}
    remove_an_answer(judged)
    refused = client.post(page, old)
    assert "The verdicts of the closed waves" in refused.text
    client.post(page, old | hidden_fields(refused))
    run_jobs()
    assert judged.cards.count() == 1
