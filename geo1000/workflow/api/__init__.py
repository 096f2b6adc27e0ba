"""The endpoints of the workflow."""

from django.urls import include, path

from geo1000.workflow.api import audits, figures, freezing, versions
from panels.core.api.endpoints import routes

in_audit = [
    path(
        "", audits.AuditDetail.as_view({"get": "retrieve", "patch": "partial_update"}), name="audit"
    ),
    path("copies/", audits.AuditDetail.as_view({"post": "copy"}), name="audit-copy"),
    path("plan/", freezing.Planning.as_view({"get": "plan"}), name="plan"),
    path("plan/top-up/", freezing.Planning.as_view({"post": "top_up"}), name="top-up"),
    path(
        "freeze/", freezing.Planning.as_view({"get": "checklist", "post": "freeze"}), name="freeze"
    ),
    path("registration/", versions.Registration.as_view({"put": "show"}), name="registration"),
    path("figures/", figures.FiguresViewSet.as_view({"get": "figures"}), name="figures"),
    path("figures/study.zip", figures.FiguresViewSet.as_view({"get": "study"}), name="study"),
    path(
        "conformance/", figures.FiguresViewSet.as_view({"get": "conformance"}), name="conformance"
    ),
    path(
        "answer-coverage/",
        figures.FiguresViewSet.as_view({"get": "coverage"}),
        name="answer-coverage",
    ),
    path(
        "answer-coverage/export/<extension>/",
        figures.FiguresViewSet.as_view({"get": "export_coverage"}),
        name="answer-coverage-export",
    ),
    *routes("waves", freezing.WaveViewSet, "wave"),
    *routes("versions", versions.VersionViewSet, "version"),
]
urlpatterns = [
    path("audits/", audits.Audits.as_view({"get": "list", "post": "create"}), name="audits"),
    path("studies/", audits.Audits.as_view({"post": "upload"}), name="studies"),
    path("audits/<slug:slug>/", include(in_audit)),
]
