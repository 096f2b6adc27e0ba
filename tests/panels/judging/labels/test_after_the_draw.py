"""The lots of a wave stand, whatever later happens to its answers, facts and judges."""

from contextlib import suppress
from pathlib import Path

import pytest

from geo1000.lifecycle.erasure.actions import start_erasing_answer
from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from geo1000.lifecycle.starting.loading import load_study
from geo1000.operations.integrity import faults
from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.full_bundle.actions import export
from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.judging.labels import reading
from panels.judging.labels.drawing import draw
from panels.judging.models import Chance
from tests.geo1000.publishing.helpers import close, publish
from tests.panels.fieldwork.test_contention import at_once
from tests.panels.judging.helpers import judge, make_judge, rate_as
from tests.panels.judging.labels.helpers import ASSISTED, check_all, label_all, labelled_audit
from tests.question_audits import answer_all, make_question_audit


def test_erasure_a_wrong_fact_and_a_recusal_move_no_lot(lead, api, run_jobs):
    audit = labelled_audit(lead, repeats=5)
    erased = audit.observations.first()
    start_erasing_answer(erased, actor=lead)
    run_jobs()
    check_all(audit, 20)
    lots = list(Chance.objects.order_by("pk").values())
    checks = set(audit.observations.exclude(lot__checked=False).exclude(pk=erased.pk))

    wrong = audit.referencefact_set.get()
    right = {"statement": "It makes lenses.", "source": "Register", "supersedes": wrong.pk}
    api(lead).post(f"/api/v1/audits/{audit.slug}/versions/fact/", right | {"reason": "A slip."})
    run_jobs()
    waiting = audit.observations.filter(awaits_judges=True)
    assert set(waiting.all()) == checks
    rate_as(make_judge(audit, "hasty"), waiting.first())
    make_judge(audit, "hasty", has_conflict=True, interests="Owns shares.")
    assert set(waiting.all()) == checks
    for answer in waiting.all():
        judge(answer)

    published = publish(audit)
    bundle = Path(published.bundle.path)
    assert list(Chance.objects.order_by("pk").values()) == lots
    assert verify(bundle).faults + verify(export(audit, actor=lead)).faults + list(faults()) == []
    assert load_study(bundle, actor=lead).card["waves"] == published.card["waves"]
    copy = copy_audit(audit, Purpose.CYCLE, name="The next year", actor=lead)
    assert (copy.assisted, copy.label_model, copy.drawsecrets.exists()) == (True, "vega-2", False)


@pytest.mark.django_db(transaction=True)
def test_draws_labels_and_readings_at_once_leave_one_whole_draw(lead):
    audit = make_question_audit(lead, repeats=5, **ASSISTED)
    answer_all(audit)
    close(audit)

    def work(client):
        own = Audit.objects.get(pk=audit.pk)
        with suppress(Refused):
            if client % 2:
                label_all(own)
                reading.open_labels(own, 1, ["en"], actor=lead)
            else:
                draw(own, 1, 10 + client, actor=lead)

    at_once(work)

    assert audit.draws.get().checks == audit.observations.filter(awaits_judges=True).count()
    assert list(faults()) == []
