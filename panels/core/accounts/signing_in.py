"""django-allauth's forms, with the address labelled as on the site's other forms."""

from typing import Any

from allauth.account import forms
from django.utils.translation import gettext_lazy as _


class _Relabelled:
    fields: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            del field.widget.attrs["placeholder"]  # it repeats the label
            if name in ("login", "email"):
                field.label = _("E-mail address")


class LoginForm(_Relabelled, forms.LoginForm):  # type: ignore[misc]
    pass


class ResetPasswordForm(_Relabelled, forms.ResetPasswordForm):  # type: ignore[misc]
    pass
