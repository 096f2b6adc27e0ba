from django.urls import URLPattern, URLResolver, include, path

from languages.assessments.api import GateViewSet
from languages.assessments.views import GatesPage
from languages.crossings.api import CrossingViewSet
from languages.crossings.views import CrossingPage, CrossingsPage, ReopenPage
from languages.findings.api import FindingViewSet
from languages.findings.views import FindingPage, FindingsPage
from languages.registry import views
from languages.registry.api import LanguageViewSet
from languages.registry.where import EditAskedLanguage, Where
from panels.audits.design.bases.pages import RecordDelete, RecordEdit
from panels.audits.web import audit_routes, only_for
from panels.method.vocabulary import StudyKind

registry = [
    path("", views.Registry.as_view(for_questions=Where), name="registry"),
    *only_for(StudyKind.POPULATION, [path("add/", views.AddLanguages.as_view(), name="add")]),
    path(
        "<int:pk>/",
        RecordEdit.as_view(part=views.LANGUAGES, for_questions=EditAskedLanguage),
        name="edit",
    ),
    path("<int:pk>/remove/", RecordDelete.as_view(part=views.LANGUAGES), name="delete"),
]
review = [
    path("gates/", GatesPage.as_view(), name="gates"),
    path("findings/", FindingsPage.as_view(), name="findings"),
    path("findings/<int:key>/", FindingPage.as_view(), name="finding"),
]
crossing_pages = [
    path("crossings/", CrossingsPage.as_view(), name="crossings"),
    path("crossings/<slug:country>/<slug:language>/", CrossingPage.as_view(), name="crossing"),
    path("crossings/<slug:country>/<slug:language>/reopen/", ReopenPage.as_view(), name="reopen"),
]

app_name = "languages"
urlpatterns = [
    path("audits/<slug:slug>/languages/", include(registry)),
    path("audits/<slug:slug>/", include(review)),
    path("audits/<slug:slug>/", include(only_for(StudyKind.POPULATION, crossing_pages))),
]

cell = CrossingViewSet.as_view({"get": "retrieve", "put": "update", "delete": "destroy"})
crossings = [
    path("", CrossingViewSet.as_view({"get": "list"}), name="crossing-list"),
    path("<slug:country>/<slug:language>/", cell, name="crossing-detail"),
]
api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("languages", LanguageViewSet, "language"),
    *audit_routes("gates", GateViewSet, "gate"),
    *audit_routes("findings", FindingViewSet, "finding"),
    path("audits/<slug:slug>/crossings/", include(only_for(StudyKind.POPULATION, crossings))),
]
