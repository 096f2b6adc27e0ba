from django.utils import timezone

from geo1000.results import recompute
from geo1000.results.studies import study_of
from panels.audits.models import Snapshot
from panels.audits.waves import close_wave, open_wave
from panels.method.study_format import read_study
from panels.tables.source import Source
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.panels.observations.helpers import imported, row


def test_the_figures_follow_a_verdict(frozen):
    observation = observe(frozen, "It makes telescopes.", language="tr")
    before = recompute.recompute(frozen)
    assert before.card["languages"]["rows"]["tr"]["unknown_rate"]["numerator"] == 1
    assert not before.stale
    judge(observation, "PASS")
    assert Snapshot.objects.get().stale
    after = recompute.recompute(frozen)
    assert after.card["languages"]["rows"]["tr"]["conditional_accuracy"]["numerator"] == 1


def test_old_figures_are_marked_above_their_headline(frozen, lead, client):
    judge(observe(frozen, "It makes telescopes."), "PASS")
    recompute.recompute(frozen)
    client.force_login(lead)
    assert "Newer changes" not in client.get(frozen.get_absolute_url()).text
    judge(observe(frozen, "It makes bicycles."), "ISSUE")
    page = client.get(frozen.get_absolute_url()).text
    assert page.index("Newer changes") < page.index('class="headline"')


def test_a_burst_of_changes_costs_one_recompute(frozen, django_assert_num_queries):
    for _ in range(3):
        observe(frozen, "It makes telescopes.")
    recompute.catch_up()
    assert not Snapshot.objects.get().stale
    Snapshot.objects.update(due_at=timezone.now())
    with django_assert_num_queries(1):
        recompute.catch_up()


def test_a_study_plans_only_the_waves_that_it_covers(frozen, lead):
    first, second = frozen.wave_set.all()
    close_wave(first, actor=lead, reason="Full")
    open_wave(second, actor=lead)
    assert [sum(c.planned for c in study_of(frozen, last).frame) for last in (1, 2)] == [
        frozen.slots.filter(panel="POPULATION", wave=first).count(),
        frozen.slots.filter(panel="POPULATION").count(),
    ]


def test_a_dispute_counts_against_agreement_but_is_kept_from_a_third_judge(frozen, lead, client):
    judge(observe(frozen, language="tr"), "PASS")
    disputed = observe(frozen, language="tr")
    rate_as(make_judge(frozen, "first-judge"), disputed, "PASS")
    rate_as(make_judge(frozen, "second-judge"), disputed, "ISSUE")
    agreement = recompute.recompute(frozen).card["languages"]["rows"]["tr"]["agreement"]
    assert agreement["raw"]["value"] == 0.5

    def ratings_downloaded():
        reply = client.get(f"/audits/{frozen.slug}/figures/study.zip")
        return read_study(Source.upload("study.zip", reply.getvalue())).ratings.height

    client.force_login(lead)
    assert ratings_downloaded() == 4
    make_judge(frozen, "lead")
    assert ratings_downloaded() == 2


def test_a_verdict_that_arrives_during_a_recompute_still_raises_its_alarm(frozen, monkeypatch):
    answer, raise_alarms = observe(frozen), recompute.raise_alarms
    with monkeypatch.context() as patch:
        patch.setattr(
            recompute,
            "raise_alarms",
            lambda audit: (raise_alarms(audit), judge(answer, "CRITICAL")),
        )
        assert recompute.recompute(frozen).stale
    assert not recompute.recompute(frozen).stale
    assert frozen.alarms.get().critical


def test_the_steps_say_that_imported_rows_fill_no_slot(frozen, lead, client):
    imported(frozen, [row()])
    recompute.recompute(frozen)
    client.force_login(lead)
    assert "Imported, in no slot: 1" in client.get(f"/audits/{frozen.slug}/steps/").text
