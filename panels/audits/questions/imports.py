"""Importing a table of questions."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.design.bases.imports import DesignImport
from panels.audits.models import PromptText
from panels.audits.questions.additions import Additions, Extension
from panels.audits.questions.tables import COLUMNS, read_questions
from panels.audits.questions.wordings import questions_of
from panels.core.errors import Refused
from panels.core.imports.base import Report
from panels.tables.faults import BadInput, Fault


class QuestionImport(DesignImport):
    model = PromptText
    route = "audits:what"
    columns = COLUMNS

    def plan(self) -> Report:
        audit = self.audit
        if not (tags := list(audit.language_set.values_list("tag", flat=True))):
            raise Refused(_("Add languages first."))
        entities = list(audit.entities.values_list("name", flat=True))
        table = read_questions(self.source, tags, entities, questions_of(audit), **self.layout)
        try:
            self.extension = extension = Extension(audit, Additions(questions=table.questions))
        except ValidationError as error:
            raise BadInput(Fault(self.source.name, text) for text in error.messages) from None
        new = [one for key, one in extension.questions.items() if key not in extension.stored]
        summary = _("Questions in this table: %(all)s. New: %(new)s. New wordings: %(wordings)s.")
        summary %= {
            "all": intcomma(len(table.questions)),
            "new": intcomma(len(new)),
            "wordings": intcomma(len(list(extension.new_wordings()))),
        }
        if table.outvoted:
            summary += " " + _("Where a question's rows differ, the wording of most is taken.")
        outvoted = _("Row %(row)s, question %(question)s: %(wording)s")
        return Report(
            summary,
            {
                _("New questions"): [one.name for one in new],
                _("Questions that are changed"): list(extension.changes()),
                _("Wordings that are passed over"): [
                    outvoted % {"row": row, "question": question, "wording": wording[:200]}
                    for row, question, wording in table.outvoted
                ],
            },
        )

    def store(self) -> None:
        self.extension.store(self.actor)
