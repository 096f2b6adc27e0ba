"""Prompts and their wordings. A change of wording is a new revision of its prompt."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.design import drafts
from panels.audits.facts.actions import facts_only_for, follow_question
from panels.audits.models import Audit, DesignRecord, Prompt, PromptText
from panels.audits.models.language import require_in_scope
from panels.core import editing
from panels.core.models import User

MOST_PROMPTS = 100


def wordings(audit: Audit, wave_number: int, language: str) -> list[PromptText]:
    """What a person asks in this wave and language, in order."""
    in_force = PromptText.objects.filter(
        audit=audit, language=language, prompt__asked=True, from_wave__lte=wave_number
    )
    ordered = in_force.select_related("prompt").order_by("prompt__position", "prompt_id", "pk")
    return list({text.prompt_id: text for text in ordered}.values())


def save_prompt(prompt: Prompt, *, wordings: Mapping[str, str], actor: User) -> None:
    """`wordings` is by language. An empty one is removed, and one left out stays as it is."""
    with drafts.designing(prompt.audit, "prompt", actor=actor):
        store_prompt(prompt, wordings, actor)


def delete_prompt(prompt: Prompt, *, actor: User) -> None:
    with drafts.designing(prompt.audit, "prompt", actor=actor):
        follow_question(prompt.audit, prompt.name, None, actor)
        editing.delete_all(list(prompt.texts.all()), actor=actor)
        editing.delete(prompt, actor=actor)


def dependants_of(prompt: Prompt) -> list[DesignRecord]:
    return [*prompt.texts.all(), *facts_only_for(prompt.audit, prompt.name)]


def store_prompt(prompt: Prompt, wordings: Mapping[str, str], actor: User) -> None:
    """Call it while `designing`."""
    # A question audit's limits are held by `designing`.
    limited = prompt.pk is None and not prompt.audit.is_question_audit
    if limited and prompt.audit.prompt_set.count() >= MOST_PROMPTS:
        raise ValidationError(_("An audit has at most %(most)s prompts.") % {"most": MOST_PROMPTS})
    old_name = Prompt.objects.filter(pk=prompt.pk).values_list("name", flat=True).first()
    editing.save(prompt, actor=actor)
    follow_question(prompt.audit, old_name or prompt.name, prompt.name, actor)
    stored = {text.language: text for text in prompt.texts.all()}
    new: list[PromptText] = []
    changed: list[PromptText] = []
    removed = []
    for tag, wording in wordings.items():
        text = stored.get(tag) or PromptText(audit=prompt.audit, prompt=prompt, language=tag)
        if wording and wording != text.text:
            text.text = wording
            text.clean_fields(exclude=["audit", "prompt"])
            (changed if text.pk else new).append(text)
        elif text.pk and not wording:
            removed.append(text)
    require_in_scope(prompt.audit, *(text.language for text in new))
    editing.create_all(new, actor=actor)
    editing.update_all(changed, ["text"], actor=actor)
    editing.delete_all(removed, actor=actor)


def unworded_languages(audit: Audit) -> dict[int, set[str]]:
    """By prompt, the languages in scope in which it has no wording."""
    tags = set(audit.language_set.values_list("tag", flat=True))
    missing = {prompt: set(tags) for prompt in audit.prompt_set.values_list("pk", flat=True)}
    for prompt, tag in audit.prompttext_set.values_list("prompt", "language"):
        missing.get(prompt, set()).discard(tag)
    return missing
