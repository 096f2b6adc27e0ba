"""Recording observations in a frozen audit whose wave is open."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from panels.audits.models import Membership, Role
from panels.audits.prompts import wordings
from panels.fieldwork.capture import Capture, record_observation
from panels.fieldwork.models import Slot
from tests.factories import make_member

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
    asked = wordings(audit, slot.wave.number, slot.language)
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
