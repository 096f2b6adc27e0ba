"""Recording observations in a frozen audit whose wave is open."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import Membership, Prompt, PromptText, Role
from panels.audits.waves import close_wave, open_wave
from panels.fieldwork.capture import Capture, progress, record_observation
from panels.fieldwork.keys import private_key
from panels.fieldwork.models import Slot
from panels.fieldwork.participation import give_consent
from panels.fieldwork.private_links import invite
from tests.factories import lead_of, make_draft, make_member

ANSWER = "Example Instruments makes telescopes."


def auditor_of(audit):
    found = Membership.objects.filter(audit=audit, role=Role.AUDITOR).order_by("pk").first()
    return found.user if found else make_member(audit, Role.AUDITOR, f"auditor-{audit.pk}")


def open_slot(audit, **cell):
    """The first slot of an open wave that still needs an answer."""
    slots = audit.slots.filter(state__in=[Slot.State.OPEN, Slot.State.STARTED], **cell)
    return slots.filter(wave__opened_at__isnull=False, wave__closed_at=None).earliest("number")


def observe(audit, answer=ANSWER, *, slot=None, actor=None, **fields):
    """Record the next answer of a slot. `fields` are a cell's (country=...) or a Capture's."""
    cell = {name: fields.pop(name) for name in ("panel", "country", "language") if name in fields}
    slot = audit.slots.get(pk=slot.pk) if slot else open_slot(audit, **cell)
    given = slot.observations.filter(participant__assignments__rank=slot.turn).distinct().count()
    asked = progress(slot)[0]
    fields.setdefault("prompt", asked[min(given, len(asked) - 1)].prompt_id)
    capture = Capture(answer=answer, **fields)
    actor = actor or auditor_of(audit)
    return record_observation(audit, slot.number, capture, rank=slot.turn, actor=actor).observation


def picture(colour="navy", kind="PNG"):
    content = BytesIO()
    Image.new("RGB", (40, 30), colour).save(content, kind)
    return content.getvalue()


def screenshot(colour="navy"):
    return SimpleUploadedFile("screen.png", picture(colour), "image/png")


def invited(audit, slot=None, rank=0):
    """The key of a person's private link."""
    slot = slot or open_slot(audit)
    invite(audit, audit.slots.filter(pk=slot.pk), actor=lead_of(audit))
    return private_key(slot.assignments.get(rank=rank))


def consenting(audit, slot=None, rank=0):
    key = invited(audit, slot, rank)
    give_consent(key)
    return key


def frozen_with_two_prompts(lead, **fields):
    audit = make_draft(lead, **fields)
    prompt = Prompt.objects.create(audit=audit, name="Trust", position=2)
    for language in audit.language_set.all():
        PromptText.objects.create(
            audit=audit, prompt=prompt, language=language.tag, text="Can I trust it?"
        )
    audit.language_set.filter(tag="ar").update(
        consent="نحفظ إجابتك باسم مستعار. يمكنك التوقف في أي وقت.",
        instructions="افتح محادثة جديدة، ثم انسخ السؤال كما هو.",
    )
    PromptText.objects.filter(audit=audit, language="ar", prompt__position=1).update(
        text="ماذا تفعل شركة Example Instruments؟"
    )
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    return audit


def close_first_wave(audit):
    close_wave(audit.wave_set.get(number=1), actor=lead_of(audit), reason="The test is over")
