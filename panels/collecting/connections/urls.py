from django.urls import include, path

from panels.audits.web import audit_routes, only_for
from panels.collecting.connections import views
from panels.collecting.connections.api import ConnectionViewSet
from panels.method.vocabulary import StudyKind

in_audit = [
    path("", views.Connections.as_view(), name="list"),
    path("judge/", views.Edit.as_view(), name="judge"),
    path("<int:connection>/try/", views.Try.as_view(), name="try"),
    path("<int:connection>/remove/", views.Remove.as_view(), name="remove"),
    *only_for(
        StudyKind.QUESTIONS,
        [
            path("product/<int:product>/", views.Edit.as_view(), name="product"),
            path("translate/", views.Translate.as_view(), name="translate"),
        ],
    ),
]

app_name = "connections"
urlpatterns = [path("audits/<slug:slug>/connections/", include(in_audit))]

api_urlpatterns = audit_routes("connections", ConnectionViewSet, "connection")
