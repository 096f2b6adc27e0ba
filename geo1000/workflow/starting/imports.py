from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from geo1000.workflow.starting.loading import load_study, reporter_of
from panels.audits.creation import require_may_create
from panels.core.imports.base import Import, Report
from panels.core.models import Job
from panels.method.study_format import read_study


class StudyImport(Import):
    def check(self) -> Report:
        require_may_create(self.actor)
        reporter_of(self.source)
        study = read_study(self.source)
        summary = _("%(name)s. Observations: %(rows)s. Languages: %(languages)s.")
        counts = {"rows": intcomma(study.observations.height), "languages": len(study.languages)}
        return Report(summary % {"name": study.header.name, **counts})

    def apply(self, job: Job) -> dict[str, Any]:
        audit = load_study(self.source, actor=self.actor).audit
        return {"url": audit.get_absolute_url(), "slug": audit.slug}
