"""The public pages. A published card never changes, so each process renders it once."""

import gzip
from collections.abc import Callable, Mapping
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from geo1000.cards import kinds
from geo1000.publishing.models import PublishedCard, Timestamp
from geo1000.publishing.versions import newest_cards, published_cards
from panels.audits.design.registration import public_versions
from panels.audits.models import Audit
from panels.core.web import page_of
from panels.tables.writing import MEDIA_TYPES, write_table

CARDS_IN_A_LIST = 20
RENDERINGS_KEPT = 64
GISTS_KEPT = 2000
# Building this query with the ORM would take longer than all the rest of the request.
VERSIONS = """SELECT card.version, card.fingerprint, withdrawal.id, stamp.id,
        audit.registration_public
    FROM cards_publishedcard card JOIN audits_audit audit ON audit.id = card.audit_id
    LEFT JOIN cards_withdrawal withdrawal ON withdrawal.card_id = card.id
    LEFT JOIN cards_timestamp stamp ON stamp.card_id = card.id WHERE audit.slug = %s"""
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
STATUS_HEADER = "Card-Status"


class Edition(NamedTuple):
    """Everything that a rendering depends on."""

    slug: str
    version: int
    fingerprint: str
    withdrawn: frozenset[int]
    timestamp: int | None
    registered: bool
    newest: int
    language: str | None
    site: str

    def stored(self) -> PublishedCard:
        return published_cards().get(audit__slug=self.slug, version=self.version)

    @property
    def status(self) -> PublishedCard.Status:
        return PublishedCard.Status.of(self.version, self.newest, self.version in self.withdrawn)


class Rendering(NamedTuple):
    plain: bytes
    packed: bytes
    etag: str


class Gist(NamedTuple):
    """What the list shows of a card's figures."""

    header: Mapping[str, Any]
    subject: str
    headline: str


@login_not_required
@require_safe
def card_list(request: HttpRequest) -> HttpResponse:
    newest = newest_cards().order_by("-pk")
    page = page_of(request, newest, CARDS_IN_A_LIST)
    rows = [(card, _gist(card.pk, card.fingerprint, get_language())) for card in page]
    return render(request, "cards/list.html", {"page_obj": page, "rows": rows})


@login_not_required
@require_safe
def card_page(request: HttpRequest, slug: str, version: int | None = None) -> HttpResponse:
    return _respond(request, _rendering(_page, _edition(slug, version)), "text/html; charset=utf-8")


@login_not_required
@require_safe
def card_json(request: HttpRequest, slug: str, version: int | None = None) -> HttpResponse:
    edition = _edition(slug, version)
    return _as_data(_respond(request, _rendering(_json, edition), "application/json"), edition)


@login_not_required
@require_safe
def card_csv(request: HttpRequest, slug: str, version: int | None = None) -> HttpResponse:
    edition = _edition(slug, version)
    response = _respond(request, _rendering(_csv, edition), MEDIA_TYPES["csv"])
    response["Content-Disposition"] = f'attachment; filename="{slug}-v{edition.version}.csv"'
    return _as_data(response, edition)


@login_not_required
@require_safe
def card_bundle(request: HttpRequest, slug: str, version: int | None = None) -> FileResponse:
    card = _edition(slug, version).stored()
    name = f"{slug}-v{card.version}.zip"
    return FileResponse(card.bundle.open(), as_attachment=True, filename=name)


@login_not_required
@require_safe
def card_token(request: HttpRequest, slug: str, version: int) -> FileResponse:
    return token_download(get_object_or_404(Timestamp, audit__slug=slug, card__version=version))


@login_not_required
@require_safe
def design_token(request: HttpRequest, slug: str, version: int) -> FileResponse:
    """As public as the design is: by its registration, or in a card's bundle."""
    if version > public_versions(get_object_or_404(Audit, slug=slug)):
        raise Http404
    return token_download(get_object_or_404(Timestamp, audit__slug=slug, design__number=version))


def token_download(stamp: Timestamp) -> FileResponse:
    return FileResponse(
        BytesIO(stamp.token),
        as_attachment=True,
        filename=stamp.file_name,
        content_type="application/timestamp-reply",
    )


def _edition(slug: str, version: int | None) -> Edition:
    with connection.cursor() as cursor:
        cursor.execute(VERSIONS, [slug])
        versions = {row[0]: row for row in cursor.fetchall()}
    newest = max(versions, default=0)
    version = newest if version is None else version
    if version not in versions:
        raise Http404
    _, fingerprint, _, stamp, registered = versions[version]
    withdrawn = frozenset(number for number, _, withdrawal, *_ in versions.values() if withdrawal)
    site, language = settings.SITE_URL, get_language()
    return Edition(slug, version, fingerprint, withdrawn, stamp, registered, newest, language, site)


def _page(edition: Edition) -> str:
    published = edition.stored()
    # Without the request, so that nothing of one visitor can reach the next.
    return render_to_string(
        "cards/public.html",
        {
            "card": published.card,
            "audit": published.audit,
            "published": published,
            "statement": published.seal,
            "address": edition.site + published.get_absolute_url(),
            "superseded": edition.version < edition.newest,
            "edition": edition,
            "earlier_versions": range(1, edition.version),
        },
    )


@lru_cache(maxsize=GISTS_KEPT)
def _gist(key: int, fingerprint: str, language: str | None) -> Gist:
    card = PublishedCard.objects.get(pk=key, fingerprint=fingerprint).card
    return Gist(card["header"], kinds.subject(card), " ".join(kinds.headline(card)))


def _json(edition: Edition) -> str:
    return edition.stored().card_json


def _csv(edition: Edition) -> str:
    about = [edition.slug, edition.version, edition.status.value]
    card = edition.stored().card
    kind = kinds.kind_of(card)
    rows = ([*row, *about] for row in kind.rows(card))
    return b"".join(
        write_table("csv", [*kind.columns, "card", "version", "card_status"], rows)
    ).decode()


def _as_data(response: HttpResponse, edition: Edition) -> HttpResponse:
    # The figures never change, so what became of them is said beside them.
    beside = {STATUS_HEADER: edition.status.value, "Access-Control-Expose-Headers": STATUS_HEADER}
    for name, value in (ANY_ORIGIN | beside).items():
        response[name] = value
    return response


@lru_cache(maxsize=RENDERINGS_KEPT)
def _rendering(text_of: Callable[[Edition], str], edition: Edition) -> Rendering:
    plain = text_of(edition).encode()
    return Rendering(plain, gzip.compress(plain), f'W/"{sha256(plain).hexdigest()}"')


def _respond(request: HttpRequest, rendering: Rendering, content_type: str) -> HttpResponse:
    # Browsers ask each time, since a later version changes what even a permanent address says.
    headers = {"ETag": rendering.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    content = rendering.plain
    if re_accepts_gzip.search(request.META.get("HTTP_ACCEPT_ENCODING", "")):
        content, headers["Content-Encoding"] = rendering.packed, "gzip"
    response = HttpResponse(content, content_type, headers=headers)
    return get_conditional_response(request, rendering.etag, response=response) or response
