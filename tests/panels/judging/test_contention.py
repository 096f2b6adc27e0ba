from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from django.db import connection, transaction

from panels.core.errors import Refused
from panels.judging.models import Rating
from panels.judging.queue import next_item, waiting_count
from panels.judging.ratings import rate
from panels.method.digests import first_broken
from tests.factories import make_frozen, make_user
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, make_judge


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


def by_endpoint(client, sent):
    while (item := client.post("/api/v1/judging/items/")).status_code == 200:
        path = f"/api/v1/judging/items/{item.data['id']}/"
        status = client.post(f"{path}rating/", sent, "json").status_code
        if status != 201:
            client.post(f"{path}release/")
        yield status


def by_page(client, sent):
    while "/items/" in (path := client.post("/judging/").url):
        yield client.post(path, sent, "multipart").status_code


def test_judges_at_once_through_pages_and_endpoints_while_one_declares_a_conflict(
    transactional_db, api
):
    audit = make_frozen(make_user("lead", may_create_audits=True), people_per_wave=12)
    answers = [observe(audit) for _ in range(12)]
    tied, *judges = [make_judge(audit, f"judge-{number}") for number in range(5)]
    says = dict(
        zip([tied, *judges], ["UNKNOWN", "PASS", "PASS", "NO_ANSWER", "NO_ANSWER"], strict=True)
    )
    tied_has_rated = Event()

    def rate_first(client, sent):
        for status in by_endpoint(client, sent):
            tied_has_rated.set()
            yield status

    def declare_conflict(client, _sent):
        assert tied_has_rated.wait(60)
        path = f"/api/v1/judging/declarations/{audit.code_name}/"
        sent = client.get(path).json() | {"has_conflict": True, "interests": "Shares"}
        assert client.put(path, sent, "json").status_code == 200
        yield from ()

    def work(task):
        user, way = task
        try:
            client = api(user)
            client.force_login(user)
            if user != tied:
                assert tied_has_rated.wait(60)
            return user, set(way(client, {"outcome": says[user], "drift": "MATCHED_LANGUAGE"}))
        finally:
            connection.close()

    tabs = [(user, way) for user in judges for way in (by_endpoint, by_page)]
    for tasks in ([(tied, rate_first), (tied, declare_conflict), *tabs], tabs, tabs, tabs):
        with ThreadPoolExecutor(len(tasks)) as pool:
            for user, statuses in pool.map(work, tasks):
                assert statuses <= ({201, 409} if user == tied else {201, 302})

    for answer in answers:
        answer.refresh_from_db()
        ratings = list(answer.ratings.standing())
        assert tied.pk not in {rating.judge_id for rating in ratings}
        assert 2 <= len(ratings) == len({rating.judge_id for rating in ratings}) <= 3
        assert Counter(rating.outcome for rating in ratings)[answer.outcome] == 2
    entries = audit.ledger.entries.order_by("sequence")
    assert entries.filter(kind="rating.made").count() == Rating.objects.count()
    assert first_broken(entry.link for entry in entries) is None


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
def test_a_rating_waits_for_a_conflict_that_its_judge_is_declaring(transactional_db):
    audit = make_frozen(make_user("lead", may_create_audits=True))
    observe(audit)
    user = make_judge(audit)
    item = next_item(actor=user)

    def send():
        try:
            rate(item.pk, assessment(), actor=user)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            make_judge(audit, has_conflict=True, interests="Shares")
            sent = pool.submit(send)
            wait([sent], timeout=0.5)
        with pytest.raises(Refused, match="N24"):
            sent.result(60)
