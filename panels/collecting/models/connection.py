"""A connection has three parts: what is measured, how it is reached, and its key."""

import re
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, FromWave, Product
from panels.audits.models.audit import between
from panels.collecting.adapters.interface import Endpoint, Provider
from panels.core.models import Editable

PROVIDERS = {
    Provider.OPENAI.value: "OpenAI",
    Provider.ANTHROPIC.value: "Anthropic",
    Provider.GEMINI.value: "Gemini",
    Provider.PERPLEXITY.value: "Perplexity",
    Provider.COMPATIBLE.value: _("A server of chat completions"),
}
JUDGE = _("The judge model")
MOST_AT_ONCE = 512
PRICE = between(0, 1_000_000)


class ModelChoice(FromWave):
    """The model that answers for a product, or without one, that judges. The newest holds."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="model_choices")
    product = models.ForeignKey(
        Product,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="model_choices",
        verbose_name=_("product"),
    )
    provider = models.CharField(_("provider"), max_length=10, choices=PROVIDERS)
    model = models.CharField(_("model"), max_length=200)
    web_search = models.BooleanField(_("may search the web"), default=False)
    max_tokens = models.PositiveIntegerField(
        _("most tokens in an answer"), default=Endpoint.max_tokens, validators=between(16, 200_000)
    )

    class Meta:
        verbose_name = _("choice of model")
        verbose_name_plural = _("choices of model")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.model

    def clean(self) -> None:
        # Gemini's becomes part of an address.
        name = r"(models/)?\w+([.-]\w+)*" if self.provider == Provider.GEMINI else "[!-~]+"
        if self.model and not re.fullmatch(name, self.model, re.ASCII):
            message = _("Give the model’s name as the provider’s API writes it, with no spaces.")
            raise ValidationError({"model": message})
        if self.web_search and self.product_id is None:
            message = _("The judge model compares answers with the facts, and does not search.")
            raise ValidationError({"web_search": message})


class Connection(Editable):
    """What may change at any time, since it does not change what is measured."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="connections")
    product = models.OneToOneField(
        Product,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="connection",
        verbose_name=_("product"),
    )
    base_url = models.CharField(_("address"), max_length=500, blank=True)
    private_allowed = models.BooleanField(
        _("an administrator allowed its private address"), default=False
    )
    key_variable = models.CharField(
        _("environment variable that holds the key"),
        max_length=100,
        blank=True,
        validators=[
            RegexValidator(
                r"\A[A-Z_][A-Z0-9_]*\Z",
                _("Give the variable’s name in capitals, such as OPENAI_API_KEY, and not the key."),
            )
        ],
    )
    key_given_at = models.DateTimeField(_("key given"), null=True, blank=True)
    concurrency = models.PositiveSmallIntegerField(
        _("requests at once"), default=8, validators=between(1, MOST_AT_ONCE)
    )
    price_input = models.FloatField(
        _("US dollars for a million input tokens"), null=True, blank=True, validators=PRICE
    )
    price_output = models.FloatField(
        _("US dollars for a million output tokens"), null=True, blank=True, validators=PRICE
    )
    price_search = models.FloatField(
        _("US dollars for one search"), null=True, blank=True, validators=PRICE
    )
    search_agreed = models.BooleanField(
        _("our agreement with Google allows storing and analysing answers that used its search"),
        default=False,
    )
    consent_covers = models.BooleanField(
        _("what participants agree to says that their answers are sent to this model’s provider"),
        default=False,
    )

    class Meta:
        verbose_name = _("connection")
        verbose_name_plural = _("connections")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "audit",
                condition=models.Q(product=None),
                name="one_judge_model",
                violation_error_message=_("This audit has a judge model already."),
            )
        ]

    def __str__(self) -> str:
        return str(self.product or JUDGE)

    def clean(self) -> None:
        if (self.price_input is None) != (self.price_output is None):
            missing = "price_input" if self.price_input is None else "price_output"
            raise ValidationError({missing: _("Give both prices for tokens, or neither.")})

    def get_absolute_url(self) -> str:
        if self.product_id is None:
            return reverse("connections:judge", args=[self.audit.slug])
        return reverse("connections:product", args=[self.audit.slug, self.product_id])

    @cached_property
    def choice(self) -> ModelChoice:
        """The newest, as it was first read."""
        return self.choice_in() if self.pk else ModelChoice()

    @property
    def choices(self) -> models.QuerySet[ModelChoice]:
        return ModelChoice.objects.filter(audit=self.audit_id, product=self.product_id)

    def choice_in(self, wave: int | None = None) -> ModelChoice:
        """Without a wave, the newest. Before any holds, the first that will."""
        choices = list(self.choices)
        held = [one for one in choices if wave is None or one.from_wave <= wave]
        return held[-1] if held else choices[0]


class StoredKey(models.Model):
    """Encrypted, and apart from its connection, so that no history, bundle or backup has it."""

    connection = models.OneToOneField(
        Connection, models.CASCADE, primary_key=True, related_name="stored_key"
    )
    encrypted = models.TextField()

    def __str__(self) -> str:
        return f"Key of connection {self.pk}"
