"""What a person reads in a page, and in an endpoint's refusal."""

from html import unescape

from django.utils.html import strip_tags


def words_of(markup):
    return " ".join(unescape(strip_tags(markup.replace("<", " <"))).split())


def broken_rule(response):
    assert response.status_code == 409, response.text
    return response.json()["rule"]
