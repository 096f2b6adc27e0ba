from django.urls import URLPattern, URLResolver, include, path

from panels.audits.web import audit_routes
from panels.judging.labels import api, views

app_name = "labels"

of_a_wave = [
    path("", views.LabelsPage.as_view(), name="wave"),
    path("open/", views.OpeningPage.as_view(), name="open"),
    path("draw/", views.DrawPage.as_view(), name="draw"),
    path("waive/", views.WaiverPage.as_view(), name="waive"),
    path("checks.<slug:extension>", views.ChecksDownload.as_view(), name="checks"),
]
urlpatterns = [
    path("audits/<slug:slug>/assisted-judging/", views.PlanPage.as_view(), name="plan"),
    path("audits/<slug:slug>/labels/", views.LabelsPage.as_view(), name="latest"),
    path("audits/<slug:slug>/labels/<int:wave>/", include(of_a_wave)),
]

endpoints = [
    path("", api.TotalsView.as_view(), name="labels-totals"),
    path("open/", api.OpeningView.as_view(), name="labels-open"),
    path("draw/", api.DrawView.as_view(), name="labels-draw"),
    path("waive/", api.WaiverView.as_view(), name="labels-waive"),
    path("refer/", api.ReferralView.as_view(), name="labels-refer"),
    path("checks/<extension>/", api.ChecksExport.as_view(), name="labels-checks"),
]
api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("labels", api.LabelViewSet, "label"),
    path("audits/<slug:slug>/waves/<int:wave>/labels/", include(endpoints)),
]
