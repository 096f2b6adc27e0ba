"""Pages for people with a link and no account. Its key is in the query, which no log keeps."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.csrf import csrf_exempt

from panels.core.models import Key

View = Callable[..., HttpResponseBase]


def unlisted(page: View) -> View:
    """The key in the address is the credential, so another site has no request to forge."""

    @wraps(page)
    def view(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        response = page(request, **kwargs)
        add_never_cache_headers(response)
        response["Referrer-Policy"] = "no-referrer"
        response["X-Robots-Tag"] = "noindex"
        return response

    return csrf_exempt(login_not_required(view))


def behind(kind: type[Key]) -> Callable[[View], View]:
    """The page gets the live `link`. Nothing tells a dead key from one that never was."""

    def decorator(page: View) -> View:
        @wraps(page)
        def view(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if link := kind.find(request.GET.get("key", "")):
                return page(request, link=link, **kwargs)
            return render(request, "guests/dead_link.html", status=HTTPStatus.GONE)

        return unlisted(view)

    return decorator
