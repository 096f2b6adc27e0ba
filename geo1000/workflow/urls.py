from django.urls import URLPattern, URLResolver, include, path

from geo1000.workflow.amendments import registration
from geo1000.workflow.comparisons.views import ComparePage
from geo1000.workflow.home.views import Home
from geo1000.workflow.starting import views as starting

in_audit: list[URLPattern | URLResolver] = [
    path("", Home.as_view(), name="home"),
    path("copy/", starting.CopyAudit.as_view(), name="copy"),
    path("versions/", registration.Versions.as_view(), name="versions"),
    path("versions/<int:version>.json", registration.DesignFile.as_view(), name="design-file"),
    path("compare/", ComparePage.as_view(), name="compare"),
    path("", include("geo1000.workflow.freezing.views")),
    path("", include("geo1000.workflow.waves.views")),
    path("", include("geo1000.workflow.amendments.views")),
    path("", include("geo1000.workflow.figures.views")),
    path("", include("geo1000.workflow.publication.views")),
    path("", include("geo1000.workflow.timestamps.views")),
    path("", include("geo1000.workflow.full_bundle.views")),
    path("", include("geo1000.workflow.webhooks.views")),
]

app_name = "workflow"
urlpatterns = [
    path("", starting.AuditList.as_view(), name="audits"),
    path("audits/new/", starting.NewAudit.as_view(), name="new"),
    path("audits/upload/", starting.UploadStudy.as_view(), name="upload"),
    path("audits/<slug:slug>/", include(in_audit)),
    path("registrations/<slug:slug>/", registration.registration, name="registration"),
    path(
        "registrations/<slug:slug>/<int:version>.json",
        registration.registered_design,
        name="registered-design",
    ),
]
