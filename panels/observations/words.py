"""What the pages say in each kind of audit. A question audit speaks of answers."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.method.vocabulary import StudyKind

WORDS: dict[str, dict[str, StrOrPromise]] = {
    StudyKind.POPULATION: {
        "all": _("Observations"),
        "one": _("Observation"),
        "newest_first": _("Observations, newest first"),
        "where": _("Country and language"),
        "no_further": _("No further observation matches."),
        "no_match": _("No observation matches. Try fewer words or filters."),
        "matching": _("All observations that match:"),
        "import": _("Import observations"),
        "import_explained": _(
            "Each row needs an id, a country and a language. Rows without an outcome go to the"
            " judges. You can match the file’s own columns and values in the preview."
        ),
        "ratings_explained": _(
            "Each row is one judge’s rating of one stored observation, and needs the observation’s"
            " id, the judge and an outcome. Verdicts follow by the language’s judging plan."
        ),
        "reused": _(
            "Another participant sent the same text or screenshot. That can happen in good faith,"
            " so look before you decide."
        ),
        "erased": _("The participant was erased, and the text and files with them."),
        "participant": _("Participant"),
        "no_request": _(
            "No request waits. To ask for one, open an observation and change its validity."
        ),
    },
    StudyKind.QUESTIONS: {
        "all": _("Answers"),
        "one": _("Answer"),
        "newest_first": _("Answers, newest first"),
        "where": _("Product and question"),
        "no_further": _("No further answer matches."),
        "no_match": _("No answer matches. Try fewer words or filters."),
        "matching": _("All answers that match:"),
        "import": _("Import answers"),
        "import_explained": _(
            "Each row is one answer, with its product, entity, question and language. Leave out"
            " what the design has only one of. Rows without an outcome go to the judges. You can"
            " match the file’s own columns and values in the preview."
        ),
        "ratings_explained": _(
            "Each row is one judge’s rating of one stored answer, and needs the answer’s id under"
            " “observation”, the judge and an outcome. An export of the answers has their ids."
        ),
        "reused": _(
            "The same text or screenshot was sent for another answer. That can happen in good"
            " faith, so look before you decide."
        ),
        "erased": _("This answer’s text and files were erased."),
        "participant": _("Who asked"),
        "no_request": _(
            "No request waits. To ask for one, open an answer and change its validity."
        ),
    },
}
