"""Trying a connection with one harmless request, which is no part of any wave."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from panels.audits.permissions import Permission, require
from panels.collecting.adapters.client import ask_once
from panels.collecting.adapters.failures import Failure
from panels.collecting.adapters.interface import Request
from panels.collecting.connections.costs import in_dollars
from panels.collecting.connections.endpoints import endpoint_of
from panels.collecting.models import Connection
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User

WORDING = "Reply with one word: ready."
SECONDS = 90


def trial_request(connection: Connection) -> Request:
    """With search and a country as a wave would send them, since a model may refuse either."""
    countries = connection.audit.language_set.exclude(country="").values_list("country", flat=True)
    return Request(WORDING, countries.first() or "", connection.choice_in().web_search)


@transaction.atomic
def try_connection(connection: Connection, *, actor: User) -> Job:
    require(actor, Permission.MANAGE, connection.audit)
    title = _("Trying the connection")
    return jobs.enqueue(try_job, title, actor=actor, connection_id=connection.pk)


def try_job(job: Job, connection_id: int) -> dict[str, Any]:
    connection = connection_for(job, connection_id)
    try:
        endpoint = replace(endpoint_of(connection), seconds=SECONDS)
        reply = ask_once(endpoint, trial_request(connection))
    except Failure as failure:
        raise Refused(failure.describe(_)) from None
    message = _("%(connection)s works: the model “%(model)s” replied. Cost: %(cost)s.") % {
        "connection": connection,
        "model": reply.model or endpoint.model,
        "cost": _("unknown") if reply.cost is None else in_dollars(reply.cost),
    }
    url = reverse("connections:list", args=[connection.audit.slug])
    return {"message": message, "url": url, "model": reply.model, "cost": reply.cost}


def connection_for(job: Job, connection_id: int) -> Connection:
    """The connection and the role may both have gone while the job waited."""
    connection = Connection.objects.filter(pk=connection_id).first()
    if connection is None:
        raise Refused(_("This connection has been removed."))
    assert job.actor
    require(job.actor, Permission.MANAGE, connection.audit)
    return connection
