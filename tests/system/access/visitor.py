"""Requests that leave no trace, so that any number can be made of one world."""

import re
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from django.db import transaction
from django.http import SimpleCookie
from django.test import Client

from panels.fieldwork.api.participants import LINK_HEADER

# What differs between two equal replies: a form's token, a job's id, a salt, a digest, a time.
NOISE = re.compile(
    r"\b[A-Za-z\d]{64}|\b[a-f\d]{32}|\b[a-f\d]{8}(-[a-f\d]{4}){3}-[a-f\d]{12}"
    r"|\b[a-f\d]{10}…|\d\d(:|%3A)\d\d((:|%3A)[\d.]+)?"
)


class Reply(NamedTuple):
    status: int
    location: str
    text: str

    def steady(self):
        return Reply(self.status, NOISE.sub("…", self.location), NOISE.sub("…", self.text))


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Visitor:
    def __init__(self, user=None):
        self.user, self.client = user, Client(raise_request_exception=False)
        if user:
            self.client.force_login(user)
        self.cookies = self.client.cookies.output(attrs=[], header="", sep=";")

    def send(self, method, address, body=None):
        self.client.cookies = SimpleCookie(self.cookies)
        as_form = method == "POST" and not address.startswith("/api/")
        encoding = {} if as_form or method == "GET" else {"content_type": "application/json"}
        link = {LINK_HEADER: address.partition("?key=")[2]}  # Endpoints take a key in a header.
        with undone():
            request = getattr(self.client, method.lower())
            response = request(address, body or {}, headers=link, **encoding)
            text = _unpacked(response.getvalue())
        return Reply(response.status_code, response.get("Location", ""), text)

    def crawl(self, addresses):
        """The reply at each address, with every further page of an endpoint's list."""
        replies = {}
        for address in addresses:
            reply = page = self.send("GET", address)
            while following := re.search(r'"next":"(http[^"]+)"', page.text):
                page = self.send("GET", following[1])
                reply = reply._replace(text=reply.text + page.text)
            replies[address] = reply
        return replies


def is_refusal(reply):
    sent_to_sign_in = reply.location.startswith(("/account/login/", "/admin/login/"))
    unknown_to_the_admin = reply.location == "/admin/"
    return reply.status in (401, 403, 404, 410) or sent_to_sign_in or unknown_to_the_admin


def showing(replies, secrets):
    """Each address whose reply holds one of the secrets, with the first that it holds."""
    found = {}
    for address, reply in replies.items():
        text = reply.text.lower()
        if secret := next((secret for secret in secrets if secret.lower() in text), None):
            found[address] = secret
    return found


def _unpacked(content):
    if not content.startswith(b"PK\3\4"):
        return content.decode(errors="replace")
    with ZipFile(BytesIO(content)) as archive:
        return "\n".join(f"{name}\n{_unpacked(archive.read(name))}" for name in archive.namelist())
