"""The public pages. A published card never changes, so each process renders it once."""

import gzip
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from geo1000.cards.models import PublishedCard

CARDS_IN_A_LIST = 20
RENDERINGS_KEPT = 64
# Building this query with the ORM would take longer than all the rest of the request.
VERSIONS = """SELECT card.version, card.digest FROM cards_publishedcard card
    JOIN audits_audit audit ON audit.id = card.audit_id WHERE audit.slug = %s"""


class Edition(NamedTuple):
    """Everything that a rendering depends on."""

    slug: str
    version: int
    digest: str
    newest: int
    language: str | None
    site: str

    def stored(self) -> PublishedCard:
        cards = PublishedCard.objects.select_related("audit")
        return cards.get(audit__slug=self.slug, version=self.version)


class Rendering(NamedTuple):
    plain: bytes
    packed: bytes
    etag: str


@login_not_required
@require_safe
def card_list(request: HttpRequest) -> HttpResponse:
    later = PublishedCard.objects.filter(audit=OuterRef("audit"), version__gt=OuterRef("version"))
    newest = PublishedCard.objects.filter(~Exists(later)).select_related("audit").order_by("-pk")
    page = Paginator(newest, CARDS_IN_A_LIST).get_page(request.GET.get("page"))
    return render(request, "cards/list.html", {"page_obj": page})


@login_not_required
@require_safe
def card_page(request: HttpRequest, slug: str, version: int | None = None) -> HttpResponse:
    return _respond(request, _rendering(_page, _edition(slug, version)), "text/html; charset=utf-8")


@login_not_required
@require_safe
def card_json(request: HttpRequest, slug: str, version: int | None = None) -> HttpResponse:
    return _respond(request, _rendering(_json, _edition(slug, version)), "application/json")


def _edition(slug: str, version: int | None) -> Edition:
    with connection.cursor() as cursor:
        cursor.execute(VERSIONS, [slug])
        digests = dict(cursor.fetchall())
    newest = max(digests, default=0)
    version = newest if version is None else version
    if version not in digests:
        raise Http404
    return Edition(slug, version, digests[version], newest, get_language(), settings.SITE_URL)


def _page(edition: Edition) -> str:
    published = edition.stored()
    # Without the request, so that nothing of one visitor can reach the next.
    return render_to_string(
        "cards/public.html",
        {
            "card": published.card,
            "published": published,
            "address": edition.site + published.get_absolute_url(),
            "superseded": edition.version < edition.newest,
            "earlier_versions": range(1, edition.version),
        },
    )


def _json(edition: Edition) -> str:
    return edition.stored().card_json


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
