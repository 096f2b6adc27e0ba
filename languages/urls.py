from django.urls import URLPattern, URLResolver, include, path

from languages.assessments.api import GateViewSet
from languages.assessments.views import GatesPage
from languages.crossings.api import CrossingViewSet
from languages.crossings.views import CrossingPage, CrossingsPage, ReopenPage
from languages.findings.api import FindingViewSet
from languages.findings.fix_api import FixViewSet
from languages.findings.fix_views import AddFix, EditFix, RemoveFix
from languages.findings.views import FindingPage, FindingsFile, FindingsPage, ReferralPage
from languages.registry import views
from languages.registry.api import LanguageViewSet
from languages.registry.where import EditAskedLanguage, Where
from languages.sources.api import SourceViewSet
from languages.sources.views import SourcePage, SourcesFile, SourcesPage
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
    path("findings.<slug:extension>", FindingsFile.as_view(), name="findings-file"),
    path("findings/<int:key>/refer/", ReferralPage.as_view(), name="refer"),
    path("findings/<int:key>/fix/", AddFix.as_view(), name="add-fix"),
    path("fixes/<int:pk>/", EditFix.as_view(), name="fix"),
    path("fixes/<int:pk>/remove/", RemoveFix.as_view(), name="remove-fix"),
    path("sources/", SourcesPage.as_view(), name="sources"),
    path("sources.<slug:extension>", SourcesFile.as_view(), name="sources-file"),
    path("sources/<int:page>/", SourcePage.as_view(), name="source"),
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
    *audit_routes("fixes", FixViewSet, "fix"),
    *audit_routes("sources", SourceViewSet, "source"),
    path("audits/<slug:slug>/crossings/", include(only_for(StudyKind.POPULATION, crossings))),
]
