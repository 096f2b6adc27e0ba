"""What a person reads in a page, and in an endpoint's refusal."""

from html import unescape

from django.utils.html import strip_tags


def words_of(markup):
    return " ".join(unescape(strip_tags(markup.replace("<", " <"))).split())


def broken_rule(response):
    assert response.status_code == 409, response.text
    return response.json()["rule"]


def files_in(storage):
    """All but the log of erasures, whose files are empty."""
    files = [path for path in storage.rglob("*") if path.is_file()]
    return [path for path in files if path.parent.parent.name != "erasures" or path.read_bytes()]
