from django.urls import include, path

from languages.registry import views
from panels.audits.parts.pages import RecordDelete, RecordEdit

registry = [
    path("", views.Registry.as_view(), name="registry"),
    path("add/", views.AddLanguages.as_view(), name="add"),
    path("<int:pk>/", RecordEdit.as_view(part=views.LANGUAGES), name="edit"),
    path("<int:pk>/remove/", RecordDelete.as_view(part=views.LANGUAGES), name="delete"),
]

app_name = "languages"
urlpatterns = [
    path("audits/<slug:slug>/languages/", include(registry)),
]
