"""Every kind of page that the demo's links lead to, read in English and in Turkish."""

import re
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

import pytest
from django.test import Client
from django.urls import resolve

from geo1000.demo.story import build_demo
from panels.core import shown

MACHINE_ATTRIBUTES = {"action", "cx", "cy", "d", "height", "href", "id", "max", "name", "points"}
MACHINE_ATTRIBUTES |= {"r", "viewbox", "width", "x", "x1", "x2", "y", "y1", "y2"}
INPUTS_READ_BY_MACHINES = {"checkbox", "date", "datetime-local", "hidden", "number", "radio"}
ENGLISH_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(,\d{3})+(?![\d,])")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.machine_text, self.text = [], Counter(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if "hreflang" in attrs or attrs.get("name") == "csrfmiddlewaretoken":
            return
        if attrs.get("name") == shown.FIELD:
            # These are digests of translated labels, after their language. Their number must agree.
            attrs["value"] = f"{attrs['value'].count(' ')} digests"
        if tag == "a" and attrs.get("href"):
            self.links.append(attrs["href"])
        is_number = attrs.get("type") == "number" or attrs.get("inputmode") == "decimal"
        if is_number and attrs.get("type") != "number":
            attrs["value"] = attrs.get("value", "").replace(",", ".")
        names = MACHINE_ATTRIBUTES - {"max"} if is_number else MACHINE_ATTRIBUTES
        if is_number or tag in ("option", "meter") or attrs.get("type") in INPUTS_READ_BY_MACHINES:
            names = names | {"value"}
        self.machine_text.update((name, attrs[name]) for name in names if attrs.get(name))

    def handle_data(self, data):
        self.text.append(data.strip())


def pages_of(user, audit, seen):
    client = Client()
    client.force_login(user)
    waiting = ["/", f"/audits/{audit.slug}/"]
    while waiting:
        path = waiting.pop(0)
        match = resolve(path)
        route = (match.route, match.kwargs.get("slug"))
        if route in seen or re.match("admin/|api/", match.route):
            continue
        english = client.get(path, headers={"Accept-Language": "en"})
        if english.status_code < 400:
            seen.add(route)
        if english.status_code == 200 and english["Content-Type"].startswith("text/html"):
            turkish = client.get(path, headers={"Accept-Language": "tr"})
            page = Page(english.text)
            yield path, page, Page(turkish.text)
            links = (urlsplit(urljoin(path, link)) for link in page.links)
            waiting += [link.path for link in links if not link.netloc]
        elif english.status_code == 302:
            waiting.append(urlsplit(english.url).path)


@pytest.mark.slow
@pytest.mark.django_db
def test_turkish_changes_the_words_of_each_page_and_none_of_its_machine_text():
    (team, audit, *_), seen, faults = build_demo(), set(), []
    for user in (team.lead, team.reviewer, team.auditor, team.first_judge):
        for path, english, turkish in pages_of(user, audit, seen):
            assert "İçeriğe geç" in turkish.text, path
            if changed := turkish.machine_text - english.machine_text:
                faults.append((path, list(changed)[:3]))
            kept = set(turkish.text) & set(english.text)
            faults += [(path, text) for text in kept if ENGLISH_THOUSANDS.fullmatch(text)]
    assert faults == []
    assert len(seen) > 100
