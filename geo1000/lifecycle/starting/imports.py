from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from geo1000.lifecycle.starting.loading import load_study, reporter_of, require_correction
from geo1000.publishing.bundle.bag import is_bag
from panels.audits.creation import require_may_create
from panels.audits.models import Audit
from panels.audits.permissions import Permission, audits_for
from panels.core.errors import Refused
from panels.core.imports.base import Import, Report
from panels.core.models import Job, User
from panels.method.study_format import read_study, study_files
from panels.method.study_format.reading import ignored_labels
from panels.tables.faults import translated
from panels.tables.source import CodePage


def correctable(user: User) -> QuerySet[Audit]:
    return audits_for(user, Permission.MANAGE).filter(kind=Audit.Kind.LOADED).order_by("-pk")


class StudyImport(Import):
    """The option `corrects` is the slug of the audit whose study this one replaces."""

    corrects: Audit | None = None

    def code_page(self) -> CodePage | None:
        pages = (file.code_page() for file in study_files(self.source).values())
        return next(filter(None, pages), None)

    def check(self) -> Report:
        require_may_create(self.actor)
        reporter_of(self.source)
        study = read_study(self.source, admitted=is_bag(self.source))
        summary = _("%(name)s. Observations: %(rows)s. Languages: %(languages)s.")
        counts = {"rows": intcomma(study.observations.height), "languages": len(study.languages)}
        sentences = [summary % {"name": study.header.name, **counts}]
        if not is_bag(self.source) and (warning := ignored_labels(self.source)):
            sentences.append(translated(warning, _))
        if slug := self.options.get("corrects"):
            self.corrects = correctable(self.actor).filter(slug=slug).first()
            if self.corrects is None:
                raise Refused(_("Choose an uploaded study of which you are a lead."))
            require_correction(self.corrects, study, actor=self.actor)
            sentence = _("It corrects %(slug)s, whose card changes when you publish a new version.")
            sentences.append(sentence % {"slug": slug})
        elif namesake := correctable(self.actor).filter(name=study.header.name).first():
            sentence = _(
                "It will be a second audit beside %(slug)s, which has the same name. To correct "
                "that one instead, choose the file again and say so."
            )
            sentences.append(sentence % {"slug": namesake.slug})
        return Report(" ".join(sentences))

    def apply(self, job: Job) -> dict[str, Any]:
        audit = load_study(self.source, actor=self.actor, corrects=self.corrects).audit
        return {"url": audit.get_absolute_url(), "slug": audit.slug}
