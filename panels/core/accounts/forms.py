from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from panels.core.lengths import longest
from panels.core.models import User


class NewAccountForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address"),
        max_length=longest(User, "email"),
        widget=forms.EmailInput({"autocomplete": "username"}),
    )
    name = forms.CharField(
        label=_("Your name"),
        max_length=longest(User, "name"),
        help_text=_("Your team sees it beside what you do."),
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=1000,
        help_text=_("At least 12 characters. A few unrelated words work well."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label=_("Password again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        again = typed.pop("again", None)
        if password := typed.get("password"):
            if again and again != password:
                self.add_error("again", _("Type the same password twice."))
            try:
                validate_password(
                    password, User(email=typed.get("email", ""), name=typed.get("name", ""))
                )
            except ValidationError as error:
                self.add_error("password", error)
        return typed
