"""Adding to a question audit. A draft and an amendment add the same things, by the same rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.design import drafts
from panels.audits.design.versions import Amendment
from panels.audits.models import Audit, Entity, Language, Product, Prompt, PromptText, Wave
from panels.audits.models.content import LAST_POSITION
from panels.audits.models.language import tag_country
from panels.audits.questions import wordings
from panels.audits.questions.size import require_at_most, size_of
from panels.audits.questions.wordings import Question
from panels.audits.waves import Period, schedule_faults
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import language_name
from panels.method.names import language_tag
from panels.tables.faults import MOST_FAULTS, Unreadable, translated
from panels.tables.spelling import fold


@dataclass(frozen=True)
class Additions:
    """Records that are not stored yet. A question that the audit has may gain wordings."""

    products: Sequence[Product] = ()
    entities: Sequence[Entity] = ()
    languages: Sequence[Language] = ()
    questions: Sequence[Question] = ()
    waves: Sequence[Period] = ()


def new_language(name: str, **values: Any) -> Language:
    """By name or tag. "de-CH" is asked from Switzerland, unless `country` says otherwise."""
    tag = _tag(name)
    values["country"] = values.get("country") or tag_country(tag)
    return Language(tag=tag, **{"judging_plan": Language.JudgingPlan.SAMPLED} | values)


def add_to_draft(audit: Audit, additions: Additions, *, actor: User) -> None:
    """In a draft, a question that is given again replaces what it states."""
    with drafts.designing(audit, "questions", actor=actor) as stored:
        Extension(stored, additions).store(actor)


class Extension:
    """Additions that have been checked against the audit as it stands. Checking writes nothing."""

    def __init__(self, audit: Audit, additions: Additions) -> None:
        if not audit.is_question_audit:
            raise Refused(_("Only a question audit lists products, entities and questions."))
        self.audit, self.additions = audit, additions
        for part in ("products", "entities", "languages", "questions"):
            require_at_most(part, len(getattr(additions, part)))
        self.entities = [one.name for one in (*audit.entities.all(), *additions.entities)]
        self.tags = [one.tag for one in (*audit.language_set.all(), *additions.languages)]
        self.stored = wordings.questions_of(audit)
        # Those that are new or changed, by folded name.
        self.questions: dict[str, Question] = {}
        topics = {fold(one.topic): one.topic for one in self.stored.values()}
        for given in additions.questions:
            key, topic = fold(given.name), topics.setdefault(fold(given.topic), given.topic)
            spelled = replace(given, topic=topic)  # or "prices" and "Prices" would be two scores
            question = wordings.settled(spelled, self.stored.get(key), self.entities)
            if question != self.stored.get(key):
                self.questions[key] = question
        self._require_within_limits()
        if faults := [*self._record_faults(), *self._question_faults(), *self._wave_faults()]:
            raise ValidationError(faults[:MOST_FAULTS])
        if audit.frozen and (changes := list(self.changes())):
            message = _(
                "An amendment only adds, and this would change: %(changes)s. Give a rewording a"
                " name of its own, so that it is asked beside the old question."
            )
            raise Refused(message % {"changes": "; ".join(changes[:10])}, rule="N07")

    @property
    def adds_anything(self) -> bool:
        return bool(self.questions) or any(vars(replace(self.additions, questions=())).values())

    def new_wordings(self) -> Iterator[tuple[str, str, str]]:
        """Each one's question, by folded name, with its language and text."""
        for key, question in self.questions.items():
            known = self.stored[key].wordings if key in self.stored else {}
            yield from ((key, tag, t) for tag, t in question.wordings.items() if tag not in known)

    def changes(self) -> Iterator[str]:
        """What would be replaced, in words."""
        labels = {"topic": _("topic"), "entity": _("entity"), "is_open": _("open question")}
        for key, new in self.questions.items():
            if old := self.stored.get(key):
                parts = [labels[f] for f in labels if getattr(old, f) != getattr(new, f)]
                parts += [language_name(t) for t, w in old.wordings.items() if new.wordings[t] != w]
                if parts:
                    yield f"{new.name} ({', '.join(parts)})"

    def store(self, actor: User, amendment: Amendment | None = None) -> None:
        """Call it while `designing` or `amending`."""
        audit, additions = self.audit, self.additions
        stamp: dict[str, Any] = {"audit": audit, "amendment_id": amendment and amendment.id}

        def add(records: Sequence[Any]) -> None:
            for record in records:
                for name, value in stamp.items():
                    setattr(record, name, value)
            editing.create_all(records, actor=actor, reason=amendment.reason if amendment else "")

        numbered = enumerate(additions.waves, audit.wave_set.count() + 1)
        add([Wave(number=n, starts_on=first, ends_on=last) for n, (first, last) in numbered])
        if amendment:
            stamp["from_wave"] = first_unopened_wave(audit)
        for records in (additions.products, additions.entities, additions.languages):
            add(records)
        prompts = self._prompts()
        changed = [prompts[key] for key in self.questions.keys() & self.stored.keys()]
        if not amendment:
            editing.update_all(changed, ["topic", "entity", "is_open"], actor=actor)
            editing.update_all(self._reworded(), ["text"], actor=actor)
        add([prompt for prompt in prompts.values() if prompt.pk is None])
        add([PromptText(prompt=prompts[k], language=t, text=w) for k, t, w in self.new_wordings()])

    def _prompts(self) -> dict[str, Prompt]:
        entities = {entity.name: entity for entity in self.audit.entities.all()}
        known = {fold(prompt.name): prompt for prompt in self.audit.prompt_set.all()}
        prompts = {}
        for place, (key, one) in enumerate(
            self.questions.items(), Prompt.next_position(self.audit)
        ):
            prompt = known.get(key) or Prompt(name=one.name, position=min(place, LAST_POSITION))
            prompt.topic, prompt.is_open = one.topic, bool(one.is_open)
            prompt.entity = entities.get(one.entity)
            prompts[key] = prompt
        return prompts

    def _reworded(self) -> list[PromptText]:
        reworded = []
        for text in self.audit.prompttext_set.select_related("prompt") if self.questions else ():
            question = self.questions.get(fold(text.prompt.name))
            if question and question.wordings[text.language] != text.text:
                text.text = question.wordings[text.language]
                reworded.append(text)
        return reworded

    def _require_within_limits(self) -> None:
        size, questions = size_of(self.audit), (self.stored | self.questions).values()
        size.products += len(self.additions.products)
        size.entities, size.questions = len(self.entities), len(questions)
        size.repeats |= {n.tag: n.repeats or self.audit.repeats for n in self.additions.languages}
        size.worded = Counter((tag, one.about_each) for one in questions for tag in one.wordings)
        size.require_within_limits()

    def _record_faults(self) -> Iterator[str]:
        additions = self.additions
        records = (*additions.products, *additions.entities, *additions.languages)
        for record in records:
            record.audit = self.audit
        yield from drafts.faults_of(records)
        for names in (
            [product.name for product in (*self.audit.products.all(), *additions.products)],
            self.entities,
            list(map(language_name, self.tags)),
            [question.name for question in additions.questions],
        ):
            yield from repeated_names(names)

    def _question_faults(self) -> Iterator[str]:
        for question in self.questions.values():
            named = _("Question “%(name)s”") % {"name": question.name[:60]}
            if unknown := question.wordings.keys() - set(self.tags):
                message = _("“%(tag)s” is not in the language registry.")
                yield f"{named}: {message % {'tag': min(unknown)[:35]}}"
                continue
            if not question.wordings:
                yield f"{named}: {_('Word it in at least one language.')}"
            for _column, tag, remedy in wordings.faults_of(question, self.entities):
                place = f"{named}, {language_name(tag)}" if tag else named
                yield f"{place}: {translated(remedy, _)}"

    def _wave_faults(self) -> Iterator[str]:
        if self.additions.waves:
            stored = self.audit.wave_set.values_list("starts_on", "ends_on")
            closed = stored.exclude(closed_at=None).count()
            yield from schedule_faults([*stored, *self.additions.waves], closed)


def first_unopened_wave(audit: Audit) -> int:
    wave = Wave.objects.filter(audit=audit, opened_at=None).first()
    if wave is None:
        message = _("Every wave has been opened. Add a wave, from which the amendment can hold.")
        raise Refused(message, rule="N07")
    return wave.number


def repeated_names(names: Sequence[str]) -> Iterator[str]:
    """Imports find a record by its name in any case, so case alone cannot tell two apart."""
    seen = set()
    for name in names:
        if fold(name) in seen:
            yield _("“%(name)s” is listed already.") % {"name": name[:60]}
        seen.add(fold(name))


def _tag(name: str) -> str:
    try:
        return language_tag(name)
    except Unreadable as error:
        raise ValidationError(f"“{name[:60]}”: {translated(error.remedy, _)}") from None
