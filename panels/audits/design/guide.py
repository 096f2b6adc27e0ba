"""The judging guide, and each language's judging plan."""

from collections.abc import Mapping

from panels.audits.design import drafts
from panels.audits.models import Audit
from panels.core import editing
from panels.core.models import Editable, User


def guide_records(audit: Audit) -> list[Editable]:
    return [audit, *audit.language_set.all()]


def save_guide(
    audit: Audit, text: str, share: float, plans: Mapping[str, str], revision: int, *, actor: User
) -> None:
    with drafts.designing(audit, "guide", actor=actor) as stored:
        drafts.require_unchanged(guide_records(stored), revision)
        if (stored.judging_guide, stored.double_rated_share) != (text, share):
            stored.judging_guide, stored.double_rated_share = text, share
            editing.save(stored, actor=actor)
        languages = stored.language_set.filter(tag__in=plans)
        changed = [one for one in languages if one.judging_plan != plans[one.tag]]
        for language in changed:
            language.judging_plan = plans[language.tag]
        drafts.store_all(changed, actor=actor)
