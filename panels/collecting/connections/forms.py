from collections import Counter
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from panels.collecting.connections.actions import MEASURED, SETTINGS
from panels.collecting.connections.costs import in_dollars
from panels.collecting.connections.translating import Missing, likely_cost
from panels.collecting.models import Connection, ModelChoice
from panels.core.forms import RecordForm, lines, offer
from panels.core.names import language_name

HINTS: dict[str, Any] = {
    "model": _("As the provider’s API names it. A name with a date does not change under you."),
    "web_search": _("The provider is then told each language’s country, if it takes one."),
    "max_tokens": _("A longer answer is cut, and flagged. Reasoning counts too."),
    "base_url": _(
        "Leave it empty for the provider’s own. A server of chat completions needs one, such as "
        "https://openrouter.ai/api/v1. Changing the address or the provider drops the key."
    ),
    "key_variable": _("In place of a stored key. Only an administrator may name one."),
    "price_input": _("Leave the prices empty to use the list that comes with GEO-1000."),
    "consent_covers": _(
        "The page on which participants agree then says so. Also say it in each language’s own "
        "consent text, and to people who agree elsewhere."
    ),
    "search_agreed": _("Only for Gemini with web search."),
}


class KeyField(forms.CharField):
    widget = forms.PasswordInput(attrs={"autocomplete": "new-password"})
    bound_field_class = forms.BoundField  # The usual one repeats a value in a hidden field.


class ConnectionForm(RecordForm[Connection]):
    key = KeyField(
        label=_("API key"),
        required=False,
        help_text=_("It is stored encrypted, and never shown again."),
    )
    forget_key = forms.BooleanField(label=_("Forget the key"), required=False)
    reason = forms.CharField(
        label=_("Why the model changes"),
        required=False,
        widget=lines(2),
        help_text=_(
            "Needed for another model or limit, which amends the design from the next wave."
        ),
    )

    class Meta:
        model = Connection
        fields = SETTINGS
        help_texts = HINTS

    def __init__(self, *, administrator: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        connection = self.instance
        self.fields |= forms.fields_for_model(ModelChoice, MEASURED, help_texts=HINTS)
        self.initial.update(forms.model_to_dict(connection.choice, MEASURED))
        if not administrator:
            del self.fields["key_variable"]
        if connection.key_given_at or connection.key_variable:
            self.fields["key"].help_text = _("Leave it empty to keep the present key.")
        else:
            del self.fields["forget_key"]
        if not connection.audit.frozen:
            del self.fields["reason"]
        elif connection.pk:
            self.fields["provider"].disabled = self.fields["web_search"].disabled = True
        if connection.audit.is_question_audit:
            del self.fields["consent_covers"]
        if connection.product_id is None:
            for name in ("web_search", "search_agreed", "price_search"):
                del self.fields[name]

    @property
    def groups(self) -> list[tuple[Any, list[forms.BoundField]]]:
        names = {
            _("What is measured"): (*MEASURED, "search_agreed", "consent_covers", "reason"),
            _("How it is reached"): (
                "base_url",
                "key",
                "forget_key",
                "key_variable",
                "concurrency",
            ),
            _("Prices"): ("price_input", "price_output", "price_search"),
        }
        return [
            (title, [self[name] for name in group if name in self.fields])
            for title, group in names.items()
        ]

    def given(self, *names: str) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names if name in self.cleaned_data}


class TranslationForm(forms.Form):
    languages = forms.MultipleChoiceField(
        label=_("Languages, with the number of requests for each"),
        widget=forms.CheckboxSelectMultiple,
    )
    connection = forms.TypedChoiceField(
        label=_("The model that translates, with the likely cost of all these requests"),
        coerce=int,
        widget=forms.RadioSelect,
    )

    def __init__(
        self, connections: list[Connection], missing: list[Missing], **kwargs: Any
    ) -> None:
        counts = Counter(one.language for one in missing)
        first = connections[0].pk if connections else None
        super().__init__(**kwargs)
        self.initial = {"languages": list(counts), "connection": first}
        offer(
            self,
            languages=[(tag, f"{language_name(tag)}: {count}") for tag, count in counts.items()],
            connection=[(one.pk, _priced(one, missing)) for one in connections],
        )


def _priced(connection: Connection, missing: list[Missing]) -> str:
    cost = likely_cost(connection, missing)
    price = _("unknown") if cost is None else in_dollars(cost)
    return f"{connection.choice.model} ({connection}): {price}"
