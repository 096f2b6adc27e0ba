from django.utils.translation import gettext as _

from languages.models import GateAssessment
from panels.audits.models import Audit
from panels.core.names import language_name, some_names
from panels.method.vocabulary import Gate, GateState


def model_made_notice(audit: Audit) -> str:
    """Names the languages in which a model drafted wordings, until their prompt gate is passed."""
    passed = GateAssessment.objects.filter(audit=audit, gate=Gate.PROMPT, state=GateState.PASSED)
    drafted = audit.prompttext_set.exclude(drafted_by="")
    unread = drafted.exclude(language__in=passed.values("language"))
    if not (tags := set(unread.values_list("language", flat=True).distinct())):
        return ""
    message = _(
        "Wordings in these languages are model-made, and no speaker has passed their prompt gate:"
        " %(names)s."
    )
    return message % {"names": some_names(tags, language_name)}
