from django.urls import path

from panels.audits.history import views

urlpatterns = [
    path("audits/<slug:slug>/history/", views.Events.as_view(), name="history"),
    path("audits/<slug:slug>/history/changes/", views.Changes.as_view(), name="changes"),
    path(
        "audits/<slug:slug>/history/<str:model>/<str:record>/",
        views.RecordHistory.as_view(),
        name="record_history",
    ),
    path("audits/<slug:slug>/ledger/", views.LedgerPage.as_view(), name="ledger"),
]
