"""`?lang=tr` on any address shows it in that language, and the browser remembers the choice.

A link needs no form token, so the switch also works on pages that are rendered once for everyone.
An account remembers the language too, for its e-mails.
"""

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils.cache import patch_vary_headers

from panels.core.models import User

PARAMETER = "lang"


def remember_language(user: User, code: str) -> None:
    if user.language != code:
        user.language = code
        User.objects.filter(pk=user.pk).update(language=code)


def _chosen(request: HttpRequest) -> str | None:
    code = request.GET.get(PARAMETER)
    return code if code in dict(settings.LANGUAGES) else None


class LanguageSwitch(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        if code := _chosen(request):
            request.COOKIES[settings.LANGUAGE_COOKIE_NAME] = code
            if isinstance(user := get_user(request), User):
                remember_language(user, code)
        super().process_request(request)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if code := _chosen(request):
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                code,
                max_age=settings.LANGUAGE_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        patch_vary_headers(response, ["Cookie"])
        return super().process_response(request, response)
