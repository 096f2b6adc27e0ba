from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from panels.judging.models import Rating
from panels.judging.queue import next_item, waiting_count
from panels.judging.ratings import rate
from tests.factories import make_frozen, make_user
from tests.fieldwork.helpers import observe
from tests.judging.helpers import assessment, make_judge


def test_eight_clients_rating_and_retrying_give_each_answer_exactly_its_judges(transactional_db):
    """Four judges, each in two tabs, who send everything twice."""
    audit = make_frozen(make_user("lead", may_create_audits=True), people_per_wave=20)
    answers = [observe(audit) for _ in range(20)]
    judges = [make_judge(audit, f"judge-{number}") for number in range(4)]
    says = dict(zip(judges, ["PASS", "PASS", "ISSUE", "ISSUE"], strict=True))

    def work(user):
        try:
            while item := next_item(actor=user):
                for _ in range(2):
                    rate(item.pk, assessment(says[user]), actor=user)
        finally:
            connection.close()

    # A judge stops when others hold what is left, and a dispute may arise after that.
    for _ in range(3):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, judges * 2))

    assert [waiting_count(user) for user in judges] == [0] * 4
    for answer in answers:
        answer.refresh_from_db()
        ratings = list(answer.ratings.order_by("pk"))
        wanted = 2 if ratings[0].outcome == ratings[1].outcome else 3
        assert len(ratings) == len({rating.judge_id for rating in ratings}) == wanted
        assert answer.outcome == Counter(r.outcome for r in ratings).most_common(1)[0][0]
    assert audit.ledger.entries.filter(kind="rating.made").count() == Rating.objects.count()
