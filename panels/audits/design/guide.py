"""The judging guide, and each language's own guide and judging plan."""

from collections.abc import Mapping

from panels.audits.design import drafts
from panels.audits.models import Audit
from panels.core import editing
from panels.core.models import Editable, User


def guide_records(audit: Audit) -> list[Editable]:
    return [audit, *audit.language_set.all()]


def save_guide(
    audit: Audit,
    text: str,
    share: float,
    plans: Mapping[str, str],
    revision: int,
    *,
    guides: Mapping[str, str] | None = None,
    actor: User,
) -> None:
    """`plans` and `guides` are by language. One that they leave out stays as it is."""
    with drafts.designing(audit, "guide", actor=actor) as stored:
        drafts.require_unchanged(guide_records(stored), revision)
        if (stored.judging_guide, stored.double_rated_share) != (text, share):
            stored.judging_guide, stored.double_rated_share = text, share
            editing.save(stored, actor=actor)
        changed = []
        for language in stored.language_set.all():
            plan = plans.get(language.tag, language.judging_plan)
            guide = (guides or {}).get(language.tag, language.judging_guide)
            if (plan, guide) != (language.judging_plan, language.judging_guide):
                language.judging_plan, language.judging_guide = plan, guide
                changed.append(language)
        drafts.store_all(changed, actor=actor)
