from django.utils.translation import gettext as _

from languages.models import GateAssessment
from panels.audits.models import Audit
from panels.audits.waves import MOST_WAVES
from panels.core.names import language_name, some_names
from panels.method.vocabulary import Gate, GateState


def model_made_languages(audit: Audit, last_wave: int = MOST_WAVES) -> list[str]:
    """Those in which a model drafted wordings, until their prompt gate is passed."""
    passed = GateAssessment.objects.filter(audit=audit, gate=Gate.PROMPT, state=GateState.PASSED)
    drafted = audit.prompttext_set.filter(from_wave__lte=last_wave).exclude(drafted_by="")
    unread = drafted.exclude(language__in=passed.values("language"))
    return sorted(set(unread.values_list("language", flat=True)))


def model_made_notice(audit: Audit) -> str:
    if not (tags := model_made_languages(audit)):
        return ""
    message = _(
        "Wordings in these languages are model-made, and no speaker has passed their prompt gate:"
        " %(names)s."
    )
    return message % {"names": some_names(tags, language_name)}
