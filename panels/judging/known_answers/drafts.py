"""Checking a practice or gold item that a lead wrote, and placing it in the design."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.design.askings import Asking, askings
from panels.audits.models import Audit
from panels.core.record_rules import enforce, text_rules
from panels.fieldwork.record_rules import OBSERVATION_RULES
from panels.judging.models.known_answers import RIGHT_OUTCOMES, KnownAnswer, KnownText, Trial, Use
from panels.judging.record_rules import LONGEST_TEXT
from panels.tables.spelling import fold


@dataclass(frozen=True)
class Written:
    """Whatever the design has only one of may be left out."""

    use: str
    language: str
    answer: str
    outcome: str
    explanation: str = ""
    question: str = ""
    entity: str = ""
    country: str = ""
    links: Sequence[str] = ()


class Drafts:
    """Turns what was written into an item that reads like an answer of the latest wave."""

    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        opened = audit.wave_set.filter(opened_at__isnull=False).last()
        self.wave = opened.number if opened else 1
        written = KnownText.objects.filter(known__audit=audit, known__source=None)
        self.taken: dict[tuple[str, str], str] = {}
        for text in written.select_related("known"):
            if not text.known.ending:
                self.taken[fold(text.prompt), fold(text.answer)] = text.known.use
        # What a judge has practised on can never be gold.
        self.met = {
            (fold(prompt), fold(answer))
            for prompt, answer in written.filter(
                known__in=Trial.objects.filter(round__audit=audit).values("known")
            ).values_list("prompt", "answer")
        }

    def draft(self, written: Written) -> KnownText | None:
        """None if the audit has it already."""
        check_use(written.use, written.explanation)
        if written.outcome not in RIGHT_OUTCOMES:
            raise ValidationError({"outcome": _("Choose an outcome.")})
        if not written.answer.strip():
            raise ValidationError({"answer": _("Write the answer.")})
        labels = {"model_label": "", "plan": "", "needs_answer": False}
        enforce(OBSERVATION_RULES, vars(written) | labels)
        asking = self._asking(written)
        key = fold(asking.wording), fold(written.answer)
        if self.taken.get(key) == written.use:
            return None
        if key in self.taken or (written.use == Use.GOLD and key in self.met):
            raise ValidationError({"use": _("One answer cannot be both practice and gold.")})
        self.taken[key] = written.use
        known = KnownAnswer(
            audit=self.audit,
            use=written.use,
            outcome=written.outcome,
            language=written.language,
            country=self._country(written, asking),
            prompt=asking.question,
            entity=asking.entity,
            wave=self.wave,
            day=datetime.now(UTC).date(),
        )
        words = {"answer": written.answer, "explanation": written.explanation.strip()}
        return KnownText(known=known, prompt=asking.wording, links=list(written.links), **words)

    @cached_property
    def askings(self) -> list[Asking]:
        if self.audit.is_question_audit:
            return [
                one for one in askings(self.audit, self.wave) if one.entity and one.language.judged
            ]
        languages = {one.tag: one for one in self.audit.language_set.all()}
        texts = self.audit.prompttext_set.filter(from_wave__lte=self.wave).select_related("prompt")
        latest = {(one.prompt_id, one.language): one for one in texts.order_by("pk")}
        return [
            Asking(one.prompt, None, languages[one.language], one.text, 1)
            for one in latest.values()
        ]

    def _asking(self, written: Written) -> Asking:
        found = [one for one in self.askings if one.language.tag == written.language]
        if not found:
            raise ValidationError({"language": _("No judge reads answers in this language.")})
        for field in ("question", "entity"):
            if name := getattr(written, field):
                found = [one for one in found if fold(str(getattr(one, field) or "")) == fold(name)]
            if len({getattr(one, field) for one in found}) != 1:
                raise ValidationError({field: _("Name one that is asked in this language.")})
        return found[0]

    def _country(self, written: Written, asking: Asking) -> str:
        """A population's facts may be local, so by default it is where most speakers are."""
        if self.audit.is_question_audit:
            return asking.language.country
        countries = [code for code, tag in self._cells if tag == written.language]
        if written.country and written.country not in countries:
            raise ValidationError({"country": _("This language is not asked in this country.")})
        return written.country or next(iter(countries), "")

    @cached_property
    def _cells(self) -> list[tuple[str, str]]:
        return list(self.audit.cell_set.order_by("-population").values_list("country", "language"))


def check_use(use: str, explanation: str) -> None:
    if use not in list(Use):
        raise ValidationError({"use": _("Choose practice or gold.")})
    enforce(text_rules("explanation", LONGEST_TEXT), {"explanation": explanation})
    if use == Use.PRACTICE and not explanation.strip():
        raise ValidationError({"explanation": _("Explain the right outcome to whoever practises.")})
