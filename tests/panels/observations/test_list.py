import json

from django.urls import reverse

from geo1000.results.recompute import recompute
from panels.observations import exports, filters, listing
from panels.observations.serializers import ObservationSerializer
from tests.panels.fieldwork.helpers import auditor_of, observe, screenshot
from tests.panels.judging.helpers import judge
from tests.panels.observations.helpers import MATCHED, address, exported, ids, imported, listed, row


def test_each_filter_narrows_the_list_and_the_export(frozen):
    long = "The very same long answer. " * 5
    imported(
        frozen,
        [
            row("a", outcome="PASS", drift=MATCHED, tags="pricing\nlegal", answer=long),
            row("b", country="TR", language="tr", panel="SENTINEL", answer=long.upper()),
            row(
                "c",
                outcome="ISSUE",
                error="FACT",
                drift=MATCHED,
                invalid="DUPLICATE",
                participant="p",
            ),
        ],
    )
    own = [observe(frozen, language="en", screenshots=[screenshot()]).code for _ in range(2)]
    for name, value, expected in [
        ("wave", 2, []),
        ("panel", "SENTINEL", ["b"]),
        ("country", "Türkiye", ["b"]),
        ("language", "TR", ["b"]),
        ("outcome", "ISSUE", ["c"]),
        ("outcome", "NOT_JUDGED", [*own, "b"]),
        ("validity", "invalid", ["c"]),
        ("validity", "DUPLICATE", ["c"]),
        ("validity", "valid", [*own, "a", "b"]),
        ("origin", "auditor", own),
        ("tag", "legal", ["a"]),
        ("flag", "reused_text", ["a", "b"]),
        ("flag", "reused_screenshot", own),
        ("participant", "p", ["c"]),
        ("id", "a", ["a"]),
    ]:
        assert ids(frozen, **{name: value}) == expected, (name, value)
        assert [r["id"] for r in json.loads(exported(frozen, **{name: value}))] == sorted(
            expected, key=lambda code: (code in own, code)
        )


def test_search_works_in_every_script(frozen):
    texts = ["ÜLKE İÇİN ışık", "ТЕЛЕСКОП", "望遠鏡を作る", "تصنع التلسكوبات", "100% a_b", "100 axb"]
    imported(frozen, [row(str(n), answer=text) for n, text in enumerate(texts)])
    for words, expected in [
        ("ülke için IŞIK", "0"),
        ("телескоп", "1"),
        ("遠鏡", "2"),
        ("التلسكوب", "3"),
        ("%", "4"),
        ("a_b", "4"),
    ]:
        assert ids(frozen, search=words) == [expected]


def test_a_filter_that_cannot_be_read_is_no_empty_filter(frozen, lead, api, client):
    observe(frozen)
    client.force_login(lead)
    for query in ["wave=x", "country=Atlantis", "outcome=GOOD", "search=a%00b"]:
        assert api(lead).get(f"{address(frozen)}?{query}").status_code == 400
        page = client.get(f"{reverse('observations:list', args=[frozen.slug])}?{query}")
        assert "There is a problem" in page.text
        assert "telescopes" not in page.text
        export = reverse("observations:export", args=[frozen.slug, "csv"])
        assert client.get(f"{export}?{query}").status_code == 400


def test_a_damaged_cursor_is_not_found(frozen, lead, api, client):
    client.force_login(lead)
    for cursor in ["nonsense", "cD14"]:
        assert api(lead).get(address(frozen), {"cursor": cursor}).status_code == 404
        page = reverse("observations:list", args=[frozen.slug])
        assert client.get(page, {"cursor": cursor}).status_code == 404


def test_pages_skip_and_repeat_nothing_while_rows_arrive(frozen, lead, api):
    imported(frozen, [row(str(n)) for n in range(5)])
    seen, following = [], f"{address(frozen)}?page_size=2"
    while following:
        page = api(lead).get(following).json()
        seen += [found["id"] for found in page["results"]]
        following = page["next"]
        observe(frozen)
    assert seen == ["4", "3", "2", "1", "0"]


def test_the_list_gives_what_its_schema_says(frozen):
    observe(frozen)
    fields = set(ObservationSerializer().fields)
    assert set(listed(frozen)[0]) == fields - {
        "product",
        "entity",
        "question",
        "is_open",
        "repeat",
        "levels",
    }


def test_a_slow_search_is_cut_short_and_goes_on_in_either_direction(
    frozen, lead, api, client, monkeypatch
):
    imported(frozen, [row(str(n), answer="rare" if n in (0, 1, 4) else "usual") for n in range(9)])
    monkeypatch.setattr(filters, "FIRST_STRETCH", 3)
    assert ids(frozen, search="rare") == ["0", "1", "4"]
    monkeypatch.setattr(listing, "SECONDS_FOR_A_PAGE", -1)

    def walk(url, way):
        page = api(lead).get(url).json()
        rest = walk(page[way], way) if page[way] else []
        return [(url, [found["id"] for found in page["results"]]), *rest]

    older = walk(f"{address(frozen)}?search=rare", "next")
    assert [found for _, found in older] == [[], ["4"], ["1", "0"]]
    assert [found for _, found in walk(older[-1][0], "previous")] == [["1", "0"], ["4"], []]
    assert len(json.loads(exported(frozen, search="rare"))) == 3
    client.force_login(lead)
    page = client.get(reverse("observations:list", args=[frozen.slug]), {"search": "rare"}).text
    assert ("Only a part" in page, "No observation matches" in page) == (True, False)


def test_an_export_reads_in_batches(frozen, monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 2)
    imported(frozen, [row(str(n), tags=f"t{n}") for n in range(5)])
    rows = json.loads(exported(frozen))
    assert [(found["id"], found["tags"]) for found in rows] == [(f"{n}", f"t{n}") for n in range(5)]


def test_the_funnel_says_when_it_was_computed_and_holds_no_outcome(frozen, api, client):
    judge(observe(frozen, language="tr"), "CRITICAL")
    auditor = auditor_of(frozen)
    assert api(auditor).get(address(frozen, "funnel/")).json()["computed_at"] is None
    recompute(frozen)
    observe(frozen, language="tr")
    response = api(auditor).get(address(frozen, "funnel/"))
    funnel = response.json()
    assert funnel["computed_at"]
    assert funnel["stale"]
    assert sum(cell["judged"] for cell in funnel["cells"]) == 1
    client.force_login(auditor)
    page = client.get(reverse("observations:funnel", args=[frozen.slug]), {"language": "tr"})
    assert {cell["language"] for cell, *_ in page.context["rows"]} == {"tr"}
    assert "Newer records are being counted" in page.text
    assert "critical" not in (page.text + response.text).lower()
