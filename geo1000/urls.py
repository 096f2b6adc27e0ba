from django.urls import include, path, re_path

from geo1000.operations.middleware import server_error
from panels.audits import admin
from panels.core.api import problems

handler400 = problems.bad_request
handler500 = server_error

urlpatterns = [
    path("api/v1/", include("geo1000.api")),
    re_path(r"^api/", problems.unknown_address),
    path("account/", include("panels.core.accounts.urls")),
    path("admin/", admin.site.urls),
    path("", include("panels.audits.team.site_urls")),
    path("", include("panels.audits.tokens.urls")),
    path("", include("panels.core.urls")),
    path("", include("panels.audits.urls")),
    path("", include("panels.countries.urls")),
    path("", include("languages.urls")),
    path("", include("panels.judging.urls")),
    path("", include("panels.fieldwork.urls")),
    path("evaluations/", include("completion_eval.urls")),
    path("", include("sentinels.urls")),
    path("", include("geo1000.cards.urls")),
    path("", include("geo1000.workflow.urls")),
    path("", include("geo1000.workflow.observations.urls")),
]
