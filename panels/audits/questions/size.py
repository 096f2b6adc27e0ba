"""How large a question audit is, and how large it may be."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits.models import Audit

LIMITS = {
    "products": (20, gettext_lazy("products")),
    "entities": (20, gettext_lazy("entities")),
    "languages": (100, gettext_lazy("languages")),
    "questions": (2_000, gettext_lazy("questions")),
    "wordings": (20_000, gettext_lazy("wordings")),
    "answers": (200_000, gettext_lazy("planned answers a wave")),
}


@dataclass
class Size:
    products: int
    entities: int
    questions: int
    repeats: dict[str, int]  # by language
    # Wordings, by their language and by whether they are asked about each entity.
    worded: Counter[tuple[str, bool]]

    @property
    def languages(self) -> int:
        return len(self.repeats)

    @property
    def wordings(self) -> int:
        return self.worded.total()

    @property
    def answers(self) -> int:
        return self.products * sum(
            count * self.repeats.get(tag, 0) * (self.entities if about_each else 1)
            for (tag, about_each), count in self.worded.items()
        )

    def require_within_limits(self) -> None:
        for name in LIMITS:
            require_at_most(name, getattr(self, name))


def size_of(audit: Audit, wave: int | None = None) -> Size:
    """In one wave, or else with all that amendments have added."""
    in_force = {} if wave is None else {"from_wave__lte": wave}
    languages = audit.language_set.filter(**in_force).values_list("tag", "repeats")
    texts = audit.prompttext_set.filter(**in_force)
    return Size(
        audit.products.filter(**in_force).count(),
        audit.entities.filter(**in_force).count(),
        audit.prompt_set.filter(**in_force).count(),
        {tag: repeats or audit.repeats for tag, repeats in languages},
        Counter(
            (tag, entity is None and not is_open)
            for tag, entity, is_open in texts.values_list(
                "language", "prompt__entity", "prompt__is_open"
            )
        ),
    )


def require_at_most(name: str, count: int) -> None:
    most, things = LIMITS[name]
    if count > most:
        message = _("A question audit has at most %(most)s %(things)s. This would make %(count)s.")
        raise ValidationError(
            message % {"most": intcomma(most), "things": things, "count": intcomma(count)}
        )
