from django.urls import URLPattern, URLResolver, path

from panels.audits.criteria.views import CriteriaPage
from panels.audits.design import api, views
from panels.audits.design.bases.pages import DesignExport, record_urls
from panels.audits.design.wording_tables import export_wordings
from panels.audits.facts import urls as facts
from panels.audits.questions.views import NameAndOwner, Thresholds
from panels.audits.web import audit_routes, only_for
from panels.method.vocabulary import StudyKind

names_and_prompts = [
    *record_urls(
        "names", views.NAMES, template="audits/names.html", following="countries:registry"
    ),
    *record_urls(
        "prompts",
        views.PROMPTS,
        template="audits/prompts.html",
        following="audits:facts",
        view=views.PromptList,
    ),
    path("prompts/import/", views.ImportWordings.as_view(), name="prompts-import"),
    path(
        "prompts/export.<extension>",
        DesignExport.as_view(table=export_wordings),
        name="prompts-export",
    ),
]
urlpatterns = [
    path("details/", views.Details.as_view(for_questions=NameAndOwner), name="details"),
    *only_for(StudyKind.POPULATION, names_and_prompts),
    *facts.urlpatterns,
    path("waves/", views.Waves.as_view(), name="waves"),
    path("guide/", views.Guide.as_view(), name="guide"),
    path("guide/criteria/", CriteriaPage.as_view(), name="criteria"),
    path("method/", views.Method.as_view(for_questions=Thresholds), name="method"),
]


api_urlpatterns: list[URLPattern | URLResolver] = [
    path(
        "audits/<slug:slug>/schedule/",
        api.ScheduleViewSet.as_view({"get": "retrieve", "put": "update"}),
        name="schedule",
    ),
    *only_for(StudyKind.POPULATION, audit_routes("names", api.EntityNameViewSet, "name")),
    *facts.api_urlpatterns,
    *only_for(StudyKind.POPULATION, audit_routes("prompts", api.PromptViewSet, "prompt")),
]
