from django.urls import URLPattern, URLResolver, include, path

from geo1000.publishing.reports import api, guests, views
from geo1000.publishing.reports.copies import Copy
from panels.audits.web import audit_routes

of_report = [
    path("", views.Report.as_view(), name="report"),
    path("report.html", views.Download.as_view(part=Copy.file), name="file"),
    path("bundle.zip", views.Download.as_view(part=Copy.bundle), name="bundle"),
    path("links/new/", views.MakeLink.as_view(), name="make-link"),
    path("links/<int:link>/revoke/", views.RevokeLink.as_view(), name="revoke-link"),
    path("make-public/", views.MakePublic.as_view(), name="make-public"),
    path("make-private/", views.MakePrivate.as_view(), name="make-private"),
]

app_name = "reports"
urlpatterns = [
    path("audits/<slug:slug>/reports/", views.Reports.as_view(), name="list"),
    path("audits/<slug:slug>/reports/<int:report>/", include(of_report)),
    path("report/", guests.linked(Copy.page), name="linked"),
    path("report/report.html", guests.linked(Copy.file)),
    path("report/bundle.zip", guests.linked(Copy.bundle)),
    path("reports/<slug:fingerprint>/", guests.public(Copy.page), name="public"),
    path("reports/<slug:fingerprint>/report.html", guests.public(Copy.file)),
    path("reports/<slug:fingerprint>/bundle.zip", guests.public(Copy.bundle)),
]

api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("reports", api.ReportViewSet, "report"),
    *audit_routes("reports/<int:report>/links", api.ReportLinkViewSet, "report-link"),
]
