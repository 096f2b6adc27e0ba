import re

from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.sidebar import go_to


class Reader:
    """Presses and follows only what its tutorial names in bold."""

    def __init__(self, page, tutorial):
        self.page, self.tutorial = page, tutorial

    def create_account(self):
        self.fill({"E-mail address": "lead@example.org", "Your name": "Lead"})
        self.fill({"Password": PASSWORD, "Password again": PASSWORD})
        self.press("Create the account")

    def follow(self, *names):
        for name in names:
            self._named("link", name).click()

    def go_to(self, name):
        assert f"**{name}**" in self.tutorial
        go_to(self.page, name)

    def press(self, *names):
        for name in names:
            self._named("button", name).click()

    def save(self, fields=None):
        self.fill(fields or {})
        with self.page.expect_navigation():
            self.page.locator("main form button:not([type])").first.click()

    def fill(self, fields):
        for label, value in fields.items():
            self.page.get_by_label(label).first.fill(value)

    def tick(self, *labels):
        for label in labels:
            self.page.get_by_label(label).first.check()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def _named(self, role, name):
        assert f"**{name}**" in self.tutorial
        return self.page.get_by_role(role, name=re.compile(rf"^{name}\b")).first
