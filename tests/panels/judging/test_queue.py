from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from panels.core.errors import Refused
from panels.judging.disputes import disputes_of
from panels.judging.judges import declaration_of, declare, languages_without_judge
from panels.judging.models import Item
from panels.judging.queue import next_item, release, waiting_count
from panels.judging.ratings import rate
from tests.factories import make_frozen
from tests.panels.fieldwork.helpers import auditor_of, observe
from tests.panels.judging.helpers import assessment, make_judge, rate_as
from tests.queries import queries_in


def test_only_a_qualified_judge_without_a_conflict_gets_an_answer(frozen, answer):
    basic = make_judge(frozen, "basic-judge")
    declaration = declaration_of(basic, frozen)
    declaration.languages = {"en": "basic"}
    declare(declaration, actor=basic)
    unfit = [
        basic,
        make_judge(frozen, "turkish-judge", ["tr"]),
        make_judge(frozen, "tied-judge", has_conflict=True, interests="Shares"),
        make_judge(frozen, "former-judge"),
    ]
    unfit[-1].memberships.all().delete()

    assert [(next_item(actor=user), waiting_count(user)) for user in unfit] == [(None, 0)] * 4
    assert languages_without_judge(frozen) == ["ar", "en"]
    assert next_item(actor=make_judge(frozen)).observation == answer


def test_a_conflict_declared_after_the_lease_stops_the_rating(frozen, answer):
    item = next_item(actor=make_judge(frozen))
    user = make_judge(frozen, has_conflict=True, interests="Shares")
    with pytest.raises(Refused, match="N24"):
        rate(item.pk, assessment(), actor=user)


def test_a_declaration_needs_the_role_a_language_in_scope_and_a_named_conflict(frozen, lead):
    with pytest.raises(PermissionDenied):
        declare(declaration_of(lead, frozen), actor=lead)
    with pytest.raises(ValidationError, match="not a language of this audit"):
        make_judge(frozen, languages=["fr"])
    with pytest.raises(ValidationError, match="what the conflict is"):
        make_judge(frozen, has_conflict=True)


def test_nobody_rates_their_own_capture_or_an_access_failure(frozen, answer):
    observe(frozen, "", access_failure="blocked")
    auditor = make_judge(frozen, auditor_of(frozen).email.partition("@")[0])
    assert next_item(actor=auditor) is None
    assert waiting_count(make_judge(frozen)) == 1


def test_one_queue_spans_a_judges_audits(frozen, answer, lead):
    other = make_frozen(lead, name="Another audit")
    expected = {answer, observe(other, language="tr")}
    observe(frozen, language="tr")  # in a language that they declared for the other audit only
    make_judge(frozen, languages=["en"])
    user = make_judge(other)
    assert (waiting_count(user), waiting_count(user, other)) == (2, 1)
    rated = set()
    while item := next_item(actor=user):
        rated.add(rate(item.pk, assessment(), actor=user).observation)
    assert rated == expected


def test_the_open_item_comes_back_until_it_is_rated(frozen, judges):
    for _ in range(5):
        observe(frozen)
    assert len({next_item(actor=judges[0]).pk for _ in range(5)}) == 1


def test_answers_do_not_come_in_the_order_of_their_capture(frozen, judges):
    captured = [observe(frozen).pk for _ in range(10)]
    handed = []
    while item := next_item(actor=judges[0]):
        handed.append(rate(item.pk, assessment(), actor=judges[0]).observation_id)
    assert sorted(handed) == captured != handed


def test_an_abandoned_item_goes_to_another_judge(answer, judges):
    first, second, third = judges
    abandoned, _ = next_item(actor=first), next_item(actor=second)
    assert next_item(actor=third) is None

    Item.objects.filter(judge=first).update(leased_until=timezone.now() - timedelta(seconds=1))
    taken = next_item(actor=third)
    assert taken.observation == answer
    with pytest.raises(Refused, match="no longer needs"):
        rate(abandoned.pk, assessment(), actor=first)

    release(taken, actor=third)
    assert rate(abandoned.pk, assessment(), actor=first).observation == answer


def test_a_rating_takes_few_queries(answer, judges, django_assert_max_num_queries):
    item = next_item(actor=judges[0])
    with django_assert_max_num_queries(9):
        rate(item.pk, assessment(), actor=judges[0])


def test_more_audits_languages_and_disputes_cost_a_judge_no_further_query(client, lead):
    def join(name, *tags):
        audit = make_frozen(lead, name=name)
        user, other = make_judge(audit, languages=tags), make_judge(audit, "other-judge")
        for tag in tags:
            disputed, _waiting = observe(audit, language=tag), observe(audit, language=tag)
            rate_as(user, disputed, "PASS")
            rate_as(other, disputed, "ISSUE")
        return user

    def queries(user):
        client.force_login(user)
        pages = ["/judging/", "/judging/ratings/", "/api/v1/judging/declarations/"]
        counts = [queries_in(client.get, page) for page in pages]
        counts.append(queries_in(next_item, actor=user))
        Item.objects.exclude(leased_until=None).delete()
        return counts

    user = join("First", "en")
    few = queries(user)
    join("Second", "en", "tr")
    assert queries(user) == few
    assert (waiting_count(user), len(disputes_of(user))) == (3, 3)
