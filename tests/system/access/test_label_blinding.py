"""Whatever else a judge is, nothing tells them a label or a chance while checks wait."""

import pytest

from geo1000.results.recompute import recompute
from panels.judging.labels.drawing import draw
from panels.judging.queue import next_item
from tests.geo1000.publishing.helpers import close
from tests.panels.judging.helpers import make_judge
from tests.panels.judging.labels.helpers import ASSISTED, GLOSS, label_all
from tests.question_audits import answer_all, make_question_audit
from tests.system.access.test_blinding import PRIVATE, assert_alike, crawl, other_world
from tests.system.access.visitor import Visitor, showing

AUDITS = ("audit", "questions", "assisted")
ROWS = [row for row in PRIVATE if row.names & {*AUDITS} or "judging" in row.address]


@pytest.mark.parametrize("also", [None, "lead"])
def test_a_judge_cannot_learn_a_label_or_a_chance(world, also):
    """The worlds differ in which answers are labelled wrong, and so in each answer's chance."""
    audit = make_question_audit(world.team.lead, name="Labelled", repeats=4, **ASSISTED)
    answer = answer_all(audit)[0]
    close(audit)
    user = make_judge(audit, "crawler")
    if also:
        audit.memberships.create(user=user, role=also)
    ids = dict.fromkeys(AUDITS, audit.slug) | {"code_name": audit.code_name}
    ids |= {"answer": answer.pk, "observation": answer.pk, "labelled_wave": 1, "drawn_wave": 1}
    visitor, crawls = Visitor(user), []

    def seen(**more):
        recompute(audit)
        return crawl(world, visitor, ROWS, **ids, **more)

    for wrong in (1, 2):
        with other_world():
            label_all(audit, lambda one, n=wrong: "ISSUE" if one.repeat == n else "PASS")
            crawls.append(seen())
    assert_alike(*crawls)

    label_all(audit)
    draw(audit, 1, 17, actor=world.team.lead)
    assert set(audit.observations.values_list("lot__chance", flat=True)) == {0.425, 0.85}
    replies = seen(item=next_item(actor=user).pk)
    assert showing(replies, [GLOSS, "0.425", "0.85", audit.drawsecrets.get().secret]) == {}
    assert audit.study_source.study().observations["model_outcome"].null_count() == 32
