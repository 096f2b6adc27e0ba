"""A person's audits, each with what it has found and what waits for them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.generic import ListView

from geo1000.lifecycle.home.waiting import waiting_work
from geo1000.results.gists import Gist, read_gist
from geo1000.results.parts import GIST
from panels.audits.models import Audit, SnapshotPart
from panels.audits.permissions import Permission, audits_for
from panels.core.web import SignedIn
from panels.judging.blinding import audits_with_results


class AuditList(SignedIn, ListView[Audit]):
    template_name = "lifecycle/audits.html"
    paginate_by = 25

    def get_queryset(self) -> QuerySet[Audit]:
        own = Prefetch("memberships", self.actor.memberships.order_by("pk"))
        return audits_for(self.actor).prefetch_related(own, "entities", "products").order_by("-pk")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        judges = audits_for(self.actor, Permission.JUDGE).exists()
        coordinates = audits_for(self.actor, Permission.COORDINATE).exists()
        has_one_job = judges != coordinates and not self.actor.may_create_audits
        if has_one_job and not audits_for(self.actor).exists():
            return redirect("judging:queue" if judges else "judging:coordinating")
        self.extra_context = {"judges": judges, "coordinates": coordinates}
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        audits = list(context["object_list"])
        gists, work = self._gists(audits), waiting_work(self.actor, audits)
        return context | {"rows": [(one, gists.get(one.pk), work[one.pk]) for one in audits]}

    def _gists(self, audits: Sequence[Audit]) -> dict[int, Gist]:
        listed = audits_with_results(self.actor).filter(pk__in=[one.pk for one in audits])
        readable = set(listed.values_list("pk", flat=True))
        kept = SnapshotPart.objects.filter(audit__in=readable, name=GIST)
        files = dict(kept.values_list("audit", "data")) | {
            audit.pk: audit.study_source.part(GIST)
            for audit in audits
            if audit.pk in readable and not audit.has_own_records
        }
        return {key: read_gist(bytes(file)) for key, file in files.items() if file}
