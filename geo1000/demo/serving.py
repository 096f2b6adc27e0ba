"""What `geo1000 serve --demo` does before it serves."""

import click
from django.db import transaction
from django.db.models import F

from geo1000.demo import monitor
from geo1000.demo.design import SLUG
from geo1000.demo.script import FULL, Size
from geo1000.demo.story import build_demo
from geo1000.errors import Unusable
from panels.audits.models import Audit, Role
from panels.core.accounts.links import sign_in_link
from panels.core.keys import site_link
from panels.core.models import User
from panels.fieldwork.holds import free
from panels.fieldwork.keys import private_url
from panels.fieldwork.models import Assignment, Slot
from panels.fieldwork.private_links import invite


def offer_demo(size: Size = FULL) -> None:
    """Add the demo unless the site has it, and print the ways in."""
    with transaction.atomic():
        if not User.objects.filter(is_demo=True).exists():
            if User.objects.exists() or Audit.objects.exists():
                raise Unusable(
                    "This site has accounts or audits of its own, so the demo is not added to it. "
                    "Leave out --demo, or give the demo an empty folder in GEO1000_DATA_DIR."
                )
            click.echo("Adding the synthetic demo. This happens once.", err=True)
            build_demo(size, lambda step: click.echo(f"  {step}", err=True))
    audit = Audit.objects.get(slug=SLUG)
    click.echo(f"\nThe demo's public card:\n  {site_link('cards:newest', audit.slug)}")
    if Audit.objects.filter(slug=monitor.SLUG, synthetic=True, cards__version=1).exists():
        click.echo(f"The card of its question audit:\n  {site_link('cards:newest', monitor.SLUG)}")
    click.echo("\nPrivate links into the demo. Each works once, and each start prints new ones:")
    accounts = User.objects.filter(is_demo=True, is_active=True, is_staff=False).order_by("pk")
    links = {user.name: sign_in_link(user) for user in accounts}
    if person := _participant(audit):
        links["Participant"] = private_url(person)
    for name, link in links.items():
        click.echo(f"  {name:<18} {link}")
    click.echo()


def _participant(audit: Audit) -> Assignment | None:
    """Someone who has yet to answer in the open wave. A new one is invited when none is left."""
    slots = audit.slots.filter(wave__opened_at__isnull=False, wave__closed_at=None)
    waiting = Assignment.objects.filter(
        slot__in=slots.filter(invited=True, state=Slot.State.OPEN),
        rank=F("slot__turn"),
        participant__erased_at=None,
    )
    lead = audit.memberships.filter(
        role=Role.LEAD, user__is_demo=True, user__is_active=True
    ).first()
    if lead and not waiting.exists():
        first = free(slots).order_by("number").values_list("pk", flat=True)[:1]
        invite(audit, slots.filter(pk__in=list(first)), actor=lead.user)
    return waiting.order_by("pk").first()
