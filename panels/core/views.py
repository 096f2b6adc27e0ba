from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from panels.core import disk
from panels.core.models import Job


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    if not disk.can_store():
        fault = "A disk is full, or cannot be written."
        return HttpResponse(fault, content_type="text/plain", status=HTTPStatus.SERVICE_UNAVAILABLE)
    return HttpResponse("ok", content_type="text/plain")


@require_safe
def job_progress(request: HttpRequest, job: UUID) -> HttpResponse:
    watched = get_object_or_404(Job, pk=job, actor=request.user)
    if "url" not in watched.result:
        back = request.GET.get("back", "")
        on_site = url_has_allowed_host_and_scheme(back, allowed_hosts=None)
        return render(request, "core/job.html", {"job": watched, "back": back if on_site else "/"})
    if "message" in watched.result:
        messages.success(request, watched.result["message"])
    return redirect(watched.result["url"])
