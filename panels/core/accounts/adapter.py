"""Where this site differs from django-allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import InvalidToken
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.core.accounts.links import reset_link
from panels.core.keys import cipher_for
from panels.core.language_switch import remember_language
from panels.core.mail import send_mail
from panels.core.models import User


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": _("The e-mail address or the password is not correct.")
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        remember_language(user, request.LANGUAGE_CODE)

    def set_password(self, user: User, password: str) -> None:
        user.set_password(password)
        user.keys_valid_from = timezone.now()
        user.save(update_fields=["password", "keys_valid_from"])

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        body = render_to_string("accounts/reset_mail.txt", {"link": reset_link(user)})
        send_mail(user.email, _("Choose a new password for GEO-1000"), body)


class SecondStepAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    """A copy of the database alone gives neither an authenticator's secret nor recovery codes."""

    def encrypt(self, text: str) -> str:
        return cipher_for("second step").encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return cipher_for("second step").decrypt(encrypted_text).decode()
        except InvalidToken:
            raise PermissionDenied(
                _("The site's secret key has changed. Ask its operator to reset your second step.")
            ) from None
