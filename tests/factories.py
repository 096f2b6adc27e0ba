"""Small records to test with."""

from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.creation import create_audit
from panels.audits.models import (
    Audit,
    Language,
    Membership,
    Prompt,
    PromptText,
    ReferenceFact,
    Role,
    Wave,
)
from panels.audits.waves import open_wave
from panels.core.models import User
from panels.countries.models import Cell, Country

PASSWORD = "a long test phrase"
CELLS = {
    ("US", "en"): 600_000,
    ("TR", "tr"): 300_000,
    ("EG", "ar"): 99_000,
    ("MT", "en"): 1_000,
}


def make_user(name, **fields):
    user = User(email=f"{name}@example.org", name=name.replace("-", " ").capitalize(), **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def make_member(audit, role, name=None):
    user = make_user(name or role)
    Membership.objects.create(audit=audit, user=user, role=role)
    return user


def lead_of(audit):
    return audit.memberships.filter(role=Role.LEAD).earliest("pk").user


@transaction.atomic
def make_draft(lead, *, cells=CELLS, waves=2, **fields):
    """A small design that is ready to freeze."""
    defaults = {
        "name": "Orion audit",
        "entity": "Example Instruments",
        "product": "Orion AI",
        "surface": "web",
        "owner": "Example Audit Office",
        "seed": 1,
        "people_per_wave": 10,
        "fairness_target": 0,
        "frame_source": "supplied",
        "judging_guide": "Compare the answer with the reference facts.",
    }
    audit = create_audit(Audit(**defaults | fields), actor=lead)
    for number in range(1, waves + 1):
        start = timezone.localdate() + timedelta(days=30 * (number - 1))
        Wave.objects.create(
            audit=audit, number=number, starts_on=start, ends_on=start + timedelta(days=13)
        )
    for code in sorted({country for country, _ in cells}):
        population = sum(people for (country, _), people in cells.items() if country == code)
        Country.objects.create(audit=audit, code=code, status="CE-4", population=population)
    for (country, language), people in cells.items():
        Cell.objects.create(audit=audit, country=country, language=language, population=people)
    prompt = Prompt.objects.create(audit=audit, name="Identity")
    for tag in sorted({language for _, language in cells}):
        Language.objects.create(audit=audit, tag=tag, sets=["CORE"], reason="A main market")
        text = f"What does Example Instruments do? ({tag})"
        PromptText.objects.create(audit=audit, prompt=prompt, language=tag, text=text)
    ReferenceFact.objects.create(
        audit=audit,
        statement="Example Instruments makes telescopes and offers no legal services.",
        source="Company register",
        as_of=date(2026, 12, 1),
    )
    return audit


def make_frozen(lead, **fields):
    """A frozen audit whose first wave is open."""
    audit = make_draft(lead, **fields)
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    return audit
