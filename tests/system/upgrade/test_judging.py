from geo1000.results.conduct import conduct_record
from panels.audits.models import Audit
from panels.judging.models import Rating
from panels.judging.reports import study_ratings


def judging_of_the_finished_audit():
    audit = Audit.objects.get(closures__reason__gt="")
    twice = Rating.objects.filter(audit=audit, judge_label="ayse").get().observation_id
    return {
        "ended": sum(closure.answers for closure in audit.closures.all()),
        "counted": conduct_record(audit, 1)["conduct"]["closed_without_agreement"],
        "judges": study_ratings(audit).filter(key=twice)["judge"].to_list(),
    }


def test_stored_closures_still_count_and_stored_names_are_folded(upgraded_site):
    found = upgraded_site().inside("judging_of_the_finished_audit", module=__name__)
    assert found["counted"] == found["ended"] > 0
    assert found["judges"] == ["ayse"]
