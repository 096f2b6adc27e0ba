from pathlib import Path

from geo1000.publishing.bundle.verifying import verify
from geo1000.results.recompute import recompute
from panels.judging.labels.drawing import draw
from tests.factories import make_frozen
from tests.geo1000.publishing.helpers import close, publish
from tests.geo1000.publishing.tampering import (
    replace,
    rewrite_card,
    rewrite_ledger,
    run_verify,
    unpack,
)
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.panels.judging.labels.helpers import ASSISTED, label_all
from tests.panels.judging.labels.test_honesty import faults_in
from tests.panels.observations.helpers import imported, refusal, row


def test_from_the_freeze_to_a_verified_card(lead, tmp_path):
    audit = make_frozen(lead, **ASSISTED)
    captured = observe(audit)
    sentinel = observe(audit, slot=audit.slots.filter(panel="SENTINEL", wave__number=1).first())
    assert (captured.awaits_judges, sentinel.awaits_judges) == (False, True)
    judge(sentinel)
    judged = row(outcome="PASS", drift="MATCHED_LANGUAGE")
    assert "after the wave’s checks" in refusal(audit, [judged])
    imported(audit, [row(f"r{n}", answer=f"Answer {n}") for n in range(60)])

    critical = {"r1", "r2", "r3"}
    label_all(audit, lambda answer: "CRITICAL" if answer.code in critical else "PASS")
    close(audit)
    draw(audit, 1, 10, actor=lead)
    recompute(audit)
    waiting = audit.observations.filter(awaits_judges=True)
    assert critical <= {one.code for one in waiting}
    assert not audit.alarms.exists()

    for answer in waiting:
        judge(answer, "CRITICAL" if answer.code == "r1" else "PASS")
    imported(audit, [row("late", wave=1, observed_at=captured.observed_at.isoformat())])
    judge(audit.observations.get(code="late", awaits_judges=True))
    published = publish(audit)
    assert [one.observation.code for one in audit.alarms.get().sightings.all()] == ["r1"]
    assert published.card["checks"]["false_alarms"]["numerator"] == 2
    assert published.card["record"]["conduct"]["judge_models"][0]["model"] == "vega-2"
    assert faults_in(audit) == []
    assert verify(Path(published.bundle.path)).faults == []

    bag = unpack(Path(published.bundle.path), tmp_path)
    rows = bag / "data/observations.csv"
    replace(rows, '"no"', '"yes"')
    assert "are not those that its secret draws" in run_verify(bag).output

    for number, frozen in enumerate(("vega-2", "Judge the answer.")):
        bag = unpack(Path(published.bundle.path), tmp_path / str(number))
        replace(bag / "data/record.json", frozen, "Another")
        rewrite_card(bag)
        rewrite_ledger(bag)
        assert "judge_models.1" in run_verify(bag).output
