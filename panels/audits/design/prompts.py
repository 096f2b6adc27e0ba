from panels.audits.models import Audit, PromptText


def wordings(audit: Audit, wave_number: int, language: str) -> list[PromptText]:
    """What a person asks in this wave and language, in order."""
    in_force = PromptText.objects.filter(
        audit=audit, language=language, prompt__asked=True, from_wave__lte=wave_number
    )
    ordered = in_force.select_related("prompt").order_by("prompt__position", "prompt_id", "pk")
    return list({text.prompt_id: text for text in ordered}.values())
