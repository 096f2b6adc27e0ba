"""Adding a file to an evaluation. The server reads files only: it never calls a completer."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from completion_eval import actions, completions, reports
from completion_eval.access import get_evaluation, require_change
from completion_eval.answers import reading
from completion_eval.completions.trec import read_judgments
from completion_eval.models import Evaluation, ResultsFile
from panels.core import editing
from panels.core.errors import Refused
from panels.core.imports.base import Import, Layout, Report
from panels.core.models import Job, Upload
from panels.method.digests import digest_of_stream
from panels.tables import limits

LARGEST_FILE = 200 * limits.MB
MOST_FILES = 20


class ResultsImport(Import):
    """Sending a file again under the same name changes nothing."""

    def __init__(self, upload: Upload, layout: Layout) -> None:
        super().__init__(upload, layout)
        self.source = replace(self.source, limit=LARGEST_FILE)

    def check(self) -> Report:
        self.evaluation = get_evaluation(self.actor, self.options["pk"])
        require_change(self.actor, self.evaluation)
        limits.check_size(self.source.name, self.source.size, LARGEST_FILE)
        self.files = reports.files_in_use(self.evaluation)
        with self.source.opener() as content:
            digest = digest_of_stream(content)
        self.numbered = bool(self.options.get("number_rows"))
        self.file = ResultsFile(
            name=self.options.get("name") or reading.stem(self.source.name),
            original_name=self.source.name,
            digest=digest,
            layout={**self.layout, "number_rows": self.numbered, "encoding": self.source.encoding},
        )
        if self.source.sheet:
            self.file.layout["sheet"] = self.source.sheet
        self.rows: pl.DataFrame | None = None
        namesake = next((file for file in self.files if file.name == self.file.name), None)
        self.repeated = namesake is not None
        if namesake and (namesake.digest, namesake.layout) == (digest, self.file.layout):
            return Report(_("This file is already in the evaluation, so nothing will change."))
        if namesake:
            raise Refused(_("Another file has this name. Withdraw it, or choose another name."))
        if len(self.files) >= MOST_FILES:
            raise Refused(_("An evaluation holds at most %(most)s files.") % {"most": MOST_FILES})
        return self.read()

    @abstractmethod
    def read(self) -> Report:
        """Set `rows`, and check them against the evaluation's other files."""

    def apply(self, job: Job) -> dict[str, Any]:
        evaluation = actions.lock(self.evaluation)
        if reports.files_in_use(evaluation) != self.files:
            self.check()
        if not self.repeated:
            self.file.evaluation, self.file.rule = evaluation, evaluation.rule
            with self.source.opener() as content:
                _keep(self.file.original, File(content))
            if self.rows is not None:
                _keep(self.file.rows, ContentFile(reports.packed(self.rows)))
            editing.save(self.file, actor=self.actor)
            # A large file's report is computed here, in the job, and not in its first request.
            transaction.on_commit(lambda: reports.report_of(evaluation), robust=True)
        message = _("%(name)s is in the evaluation.") % {"name": self.file.name}
        return {"message": message, "url": evaluation.get_absolute_url()}


class AnswersImport(ResultsImport):
    columns = reading.EXPECTED

    def read(self) -> Report:
        file = reading.AnswersFile(
            self.source, setting=self.file.name, number_rows=self.numbered, **self.layout
        )
        self.rows = reading.read_file(file)
        reading.combine([*map(reports.rows_of, self.files), self.rows])
        settings = self.rows["setting"].unique(maintain_order=True).to_list()
        summary = _("Questions for each setting: %(count)s.")
        return Report(
            summary % {"count": intcomma(self.rows.height // len(settings))},
            {_("Settings"): settings},
        )


class RunImport(ResultsImport):
    """A TREC evaluation's first file is its judgments."""

    def read(self) -> Report:
        if self.evaluation.kind == Evaluation.Kind.COMPLETIONS:
            scores = completions.read_completions(self.source)
        elif self.files:
            scores = completions.read_trec(self.source, self.files[0].source)
        else:
            self.file.is_judgments = True
            count = read_judgments(self.source)["query"].n_unique()
            return Report(_("Queries with judgments: %(count)s.") % {"count": intcomma(count)})
        if earlier := [file for file in self.files if not file.is_judgments]:
            completions.compare(reports.scores_of(earlier[0]), scores)
        self.rows, self.file.cautions = scores.queries, scores.cautions
        return Report(
            _("Queries: %(count)s.") % {"count": intcomma(self.rows.height)},
            {_("Cautions"): reports.site_wording().cautions(scores.cautions)},
        )


def _keep(field: FieldFile, content: "File[bytes]") -> None:
    field.save(field.field.name, content, save=False)


def import_for(evaluation: Evaluation) -> type[ResultsImport]:
    return AnswersImport if evaluation.kind == Evaluation.Kind.ANSWERS else RunImport
