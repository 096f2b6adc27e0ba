"""The checklist of a question audit."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from django.utils.translation import gettext as _

from geo1000.lifecycle.freezing.checklist import Checklist, Gap
from languages.assessments.model_made import model_made_notice
from panels.audits.models import Language
from panels.audits.questions.wordings import Question, questions_of
from panels.core.models import User
from panels.core.names import language_name, some_names

WHO, WHERE, WHAT = "audits:who", "languages:registry", "audits:what"


class QuestionChecklist(Checklist):
    waves_route = WHERE
    needs_facts = False  # Its verdicts may be imported, or its questions open.

    def own_gaps(self) -> Iterator[Gap]:
        yield from self._who()
        yield from self._where()
        yield from self._what()
        if notice := model_made_notice(self.audit):
            yield Gap(WHAT, notice, blocks=False)

    def prepare(self, actor: User) -> None:
        """Nothing is drawn: the planned answers follow from the design."""

    @cached_property
    def languages(self) -> list[Language]:
        return list(self.audit.language_set.all())

    @cached_property
    def questions(self) -> list[Question]:
        return list(questions_of(self.audit).values())

    def _who(self) -> Iterator[Gap]:
        if not self.audit.products.exists():
            yield Gap(WHO, _("Add a product: an assistant to ask."))
        if not self.audit.entities.exists():
            yield Gap(WHO, _("Add an entity: a company, product or topic to ask about."))

    def _where(self) -> Iterator[Gap]:
        if not self.languages:
            yield Gap(WHERE, _("Add a language to ask in."), "N16")
        elif not any(language.judged for language in self.languages):
            yield Gap(
                WHERE, _("Every language is labels-only, so there is no score."), blocks=False
            )
        elif unread := [language.tag for language in self.languages if not language.judged]:
            message = _("No judge reads these languages, so they enter no score: %(names)s.")
            yield Gap(WHERE, message % {"names": some_names(unread, language_name)}, blocks=False)

    def _what(self) -> Iterator[Gap]:
        questions = self.questions
        if not questions:
            yield Gap(WHAT, _("Add a question."))
            return
        if all(question.is_open for question in questions):
            yield Gap(WHAT, _("Every question is open, so there is no score."), blocks=False)
        elif not any(question.about_each for question in questions):
            asked = {question.entity for question in questions}
            if unasked := [one.name for one in self.audit.entities.all() if one.name not in asked]:
                message = _("No question is about these, so they get no score: %(names)s.")
                yield Gap(WHAT, message % {"names": some_names(unasked, str)}, blocks=False)
        if unworded := [question.name for question in questions if not question.wordings]:
            message = _("Word these questions, or remove them: %(names)s.")
            yield Gap(WHAT, message % {"names": some_names(unworded, str)})
        worded = Counter(tag for question in questions for tag in question.wordings)
        if silent := [language.tag for language in self.languages if not worded[language.tag]]:
            message = _("Word a question in these languages, or remove them: %(names)s.")
            yield Gap(WHAT, message % {"names": some_names(silent, language_name)})
        if partial := [tag for tag, count in worded.items() if count < len(questions)]:
            message = _(
                "Some questions have no wording in these languages, so fewer are asked there:"
                " %(names)s."
            )
            yield Gap(WHAT, message % {"names": some_names(partial, language_name)}, blocks=False)
