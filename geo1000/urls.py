from importlib import import_module

from django.urls import URLPattern, URLResolver, include, path, re_path

from geo1000 import admin, api
from geo1000.operations.middleware import server_error
from panels.core.api import problems

handler400 = problems.bad_request
handler500 = server_error

# Each of these has the routes of its endpoints in `api_urlpatterns`.
WITH_ENDPOINTS = [
    "geo1000.lifecycle.urls",
    "geo1000.results.urls",
    "geo1000.results.mentions.urls",
    "geo1000.comparisons.urls",
    "geo1000.publishing.urls",
    "geo1000.publishing.reports.urls",
    "geo1000.publishing.replies.urls",
    "geo1000.webhooks.urls",
    "panels.observations.urls",
    "panels.judging.urls",
    "panels.judging.labels.urls",
    "panels.history.urls",
    "panels.audits.design.urls",
    "panels.audits.questions.urls",
    "panels.audits.team.urls",
    "panels.audits.tokens.urls",
    "panels.collecting.urls",
    "panels.collecting.connections.urls",
    "panels.countries.urls",
    "panels.core.urls",
    "panels.fieldwork.urls",
    "languages.urls",
    "sentinels.cycle.urls",
    "sentinels.alarms.urls",
    "completion_eval.urls",
]
endpoints: list[URLPattern | URLResolver] = [
    path("", api.Index.as_view(), name="index"),
    path("schema/", api.Schema.as_view(), name="schema"),
    path("docs/", api.reference, name="docs"),
    *(route for module in WITH_ENDPOINTS for route in import_module(module).api_urlpatterns),
]

urlpatterns = [
    path("api/v1/", include((endpoints, "api"))),
    re_path(r"^api/", problems.unknown_address),
    path("account/", include("panels.core.accounts.urls")),
    path("admin/", admin.site.urls),
    path("", include("panels.audits.team.site_urls")),
    path("", include("panels.audits.tokens.urls")),
    path("", include("panels.core.urls")),
    path("", include("panels.audits.urls")),
    path("", include("panels.collecting.connections.urls")),
    path("", include("panels.countries.urls")),
    path("", include("languages.urls")),
    path("", include("panels.judging.urls")),
    path("", include("panels.judging.labels.urls")),
    path("", include("panels.collecting.urls")),
    path("", include("panels.fieldwork.urls")),
    path("evaluations/", include("completion_eval.urls")),
    path("", include("sentinels.urls")),
    path("", include("geo1000.publishing.public.urls")),
    path("", include("geo1000.lifecycle.urls")),
    path("", include("geo1000.results.urls")),
    path("", include("geo1000.results.mentions.urls")),
    path("", include("geo1000.comparisons.urls")),
    path("", include("geo1000.publishing.urls")),
    path("", include("geo1000.publishing.reports.urls")),
    path("", include("geo1000.publishing.replies.urls")),
    path("", include("geo1000.webhooks.urls")),
    path("", include("panels.history.urls")),
    path("", include("panels.observations.urls")),
]
