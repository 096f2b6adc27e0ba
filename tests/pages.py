"""Sending a page's form as a browser would."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self._open = [], None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind = attrs.get("name"), attrs.get("type")
        if tag == "form":
            how = {"action": attrs.get("action", ""), "posted": attrs.get("method") == "post"}
            self.forms.append(how | {"hidden": {}, "filled": {}})
        elif tag == "input" and name and self.forms:
            if kind == "hidden":
                self.forms[-1]["hidden"].setdefault(name, []).append(attrs.get("value") or "")
            elif kind in ("checkbox", "radio"):
                if "checked" in attrs:
                    self._fill(name, attrs.get("value", "on"))
            elif kind != "file":
                self._fill(name, attrs.get("value") or "")
        elif tag in ("select", "textarea") and name:
            self._open = tag, name
        elif tag == "option" and self._open and "selected" in attrs:
            self._fill(self._open[1], attrs["value"])

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._fill(self._open[1], data.removeprefix("\n"))

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None

    def _fill(self, name, value):
        self.forms[-1]["filled"].setdefault(name, []).append(value)


def hidden_fields(response):
    """What the page sends unasked: its token, its revision, and the digests of what it showed."""
    forms = _Forms(response.text).forms
    found = {name: values for form in forms for name, values in form["hidden"].items()}
    return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


def untouched_form(response, address):
    """All that the page's form for this address sends if nothing is typed.

    Where the page has no such form, its last one stands in.
    """
    posted = [form for form in _Forms(response.text).forms if form["posted"]]
    found = [form for form in posted if form["action"] == address]
    found = found or [form for form in posted if not form["action"]]
    form = found[0] if found else posted[-1]
    return form["filled"] | form["hidden"]
