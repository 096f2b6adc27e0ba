from django.urls import URLPattern, URLResolver, path

from panels.audits.web import audit_routes
from panels.history import views
from panels.history.api import HistoryViewSet, LedgerViewSet

app_name = "history"
urlpatterns = [
    path("audits/<slug:slug>/history/", views.Events.as_view(), name="events"),
    path("audits/<slug:slug>/history/changes/", views.Changes.as_view(), name="changes"),
    path(
        "audits/<slug:slug>/history/<str:model>/<str:record>/",
        views.RecordHistory.as_view(),
        name="record",
    ),
    path("audits/<slug:slug>/ledger/", views.LedgerPage.as_view(), name="ledger"),
]


api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("history", HistoryViewSet, "history"),
    *audit_routes("ledger", LedgerViewSet, "ledger"),
]
