from django.urls import include, path

from languages.assessments.views import GatesPage
from languages.crossings.views import CrossingPage, CrossingsPage, ReopenPage
from languages.findings.views import FindingPage, FindingsPage
from languages.registry import views
from panels.audits.design.bases.pages import RecordDelete, RecordEdit

registry = [
    path("", views.Registry.as_view(), name="registry"),
    path("add/", views.AddLanguages.as_view(), name="add"),
    path("<int:pk>/", RecordEdit.as_view(part=views.LANGUAGES), name="edit"),
    path("<int:pk>/remove/", RecordDelete.as_view(part=views.LANGUAGES), name="delete"),
]
review = [
    path("gates/", GatesPage.as_view(), name="gates"),
    path("findings/", FindingsPage.as_view(), name="findings"),
    path("findings/<int:key>/", FindingPage.as_view(), name="finding"),
    path("crossings/", CrossingsPage.as_view(), name="crossings"),
    path("crossings/<slug:country>/<slug:language>/", CrossingPage.as_view(), name="crossing"),
    path("crossings/<slug:country>/<slug:language>/reopen/", ReopenPage.as_view(), name="reopen"),
]

app_name = "languages"
urlpatterns = [
    path("audits/<slug:slug>/languages/", include(registry)),
    path("audits/<slug:slug>/", include(review)),
]
