from collections.abc import Mapping

from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.models import Audit
from panels.core.database.guards import NO_DELETE
from panels.core.models import Editable, User
from panels.core.names import alphabetical, by_name, language_name


class Proficiency(models.TextChoices):
    NATIVE = "native", _("Native")
    HIGH = "high", _("Highly proficient")
    BASIC = "basic", _("Basic, not enough to judge")


class Declaration(Editable):
    """What one judge says of their languages and interests, for one audit (§32)."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="declarations")
    judge = models.ForeignKey(
        User, models.PROTECT, related_name="declarations", verbose_name=_("judge")
    )
    languages = models.JSONField(_("languages"), default=dict, blank=True)
    has_conflict = models.BooleanField(_("has a conflict of interest"), default=False)
    interests = models.TextField(_("interests"), blank=True, validators=[MaxLengthValidator(2_000)])
    # Only ever grows: dropping a language for a moment must not uncover its answers.
    blind_to = models.JSONField(_("languages ever offered"), default=list, blank=True)
    paused = models.BooleanField(_("paused"), default=False, db_default=False)

    # For each language with practice, whether they passed it. `with_practice` fills it in.
    practised: Mapping[str, bool] = {}

    guards = (NO_DELETE,)

    class Meta:
        verbose_name = _("judge's declaration")
        constraints = [models.UniqueConstraint("audit", "judge", name="one_declaration_a_judge")]

    def __str__(self) -> str:
        return str(self.judge)

    @property
    def languages_in_scope(self) -> list[str]:
        return [language.tag for language in self.audit.language_set.all() if language.judged]

    @property
    def entities(self) -> list[str]:
        """Whom the audit is about, in an order that does not say which is the client."""
        if not self.audit.is_question_audit:
            return [self.audit.entity]
        return sorted((entity.name for entity in self.audit.entities.all()), key=alphabetical)

    @property
    def entity(self) -> str:
        return ", ".join(self.entities)

    @property
    def levels(self) -> list[tuple[StrOrPromise, str]]:
        """Each proficiency that was declared, with the names of its languages."""
        tags = by_name(self.languages, language_name)
        return [
            (level.label, ", ".join(map(language_name, at_level)))
            for level in Proficiency
            if (at_level := [tag for tag in tags if self.languages[tag] == level])
        ]

    @property
    def proficient_in(self) -> list[str]:
        return [tag for tag, level in self.languages.items() if level != Proficiency.BASIC]

    @property
    def qualified_for(self) -> list[str]:
        """Where they may rate. Without practice items, their own word is enough."""
        return [tag for tag in self._offered if self.practised.get(tag, True)]

    @property
    def to_practise(self) -> list[str]:
        return [tag for tag in self._offered if not self.practised.get(tag, True)]

    @property
    def is_proven(self) -> bool:
        return all(self.practised.get(tag) for tag in self.proficient_in)

    @property
    def _offered(self) -> list[str]:
        return [] if self.has_conflict or self.paused else self.proficient_in

    @property
    def unfit_for(self) -> list[str]:
        """Where their ratings cannot count. Merely dropping a language says nothing of that."""
        if self.has_conflict:
            return self.languages_in_scope
        return [tag for tag, level in self.languages.items() if level == Proficiency.BASIC]
