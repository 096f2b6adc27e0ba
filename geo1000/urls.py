from django.urls import include, path, re_path

from geo1000.workflow.comparisons.views import CompareEndpoint
from geo1000.workflow.views.answer_coverage import AnswerCoverageEndpoint
from panels.audits import admin
from panels.core.api import problems

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("", include("panels.fieldwork.api.urls")),
    path("", include("panels.core.api")),
    path("", include("geo1000.cards.api")),
    path("", include("geo1000.workflow.publication_api")),
    path("", include("geo1000.workflow.observations.api")),
    path("", include("panels.audits.api")),
    path("", include("panels.countries.api")),
    path("", include("languages.registry.api")),
    path("", include("languages.api")),
    path("audits/<slug:slug>/comparison/", CompareEndpoint.as_view(), name="comparison"),
    path("", include("geo1000.workflow.api")),
    path("", include("sentinels.cycle_api")),
    path("", include("panels.audits.history.api")),
    path("", include("panels.judging.api")),
    path("", include("completion_eval.api")),
    path(
        "audits/<slug:slug>/answer-coverage/",
        AnswerCoverageEndpoint.as_view(),
        name="answer-coverage",
    ),
    path("", include("panels.audits.team.api")),
    path("", include("panels.audits.tokens.api")),
    path("", include("sentinels.alarms.api")),
]
handler400 = problems.bad_request
handler500 = problems.server_error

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
