from django.urls import URLPattern, URLResolver, include, path

from geo1000.workflow.comparisons.views import ComparePage
from geo1000.workflow.views import amendments, audits, figures, freezing, home, registration
from geo1000.workflow.views.answer_coverage import AnswerCoveragePage

in_audit: list[URLPattern | URLResolver] = [
    path("", home.Home.as_view(), name="home"),
    path("copy/", audits.CopyAudit.as_view(), name="copy"),
    path("planner/", freezing.Planner.as_view(), name="planner"),
    path("freeze/", freezing.Freeze.as_view(), name="freeze"),
    path("waves/<int:wave>/open/", freezing.OpenWave.as_view(), name="open-wave"),
    path("waves/<int:wave>/close/", freezing.CloseWave.as_view(), name="close-wave"),
    path("versions/", registration.Versions.as_view(), name="versions"),
    path("versions/<int:version>.json", registration.DesignFile.as_view(), name="design-file"),
    path("versions/new/frequency/", amendments.RaiseFrequency.as_view(), name="amend-frequency"),
    path("versions/new/fact/", amendments.AddFact.as_view(), name="amend-fact"),
    path("versions/new/prompt/", amendments.MendPrompt.as_view(), name="amend-prompt"),
    path("versions/new/reserves/", amendments.AddReserves.as_view(), name="amend-reserves"),
    path("answer-coverage/", AnswerCoveragePage.as_view(), name="answer-coverage"),
    path("answer-coverage.<slug:extension>", AnswerCoveragePage.as_view(), name="answer-coverage"),
    path("conformance/", figures.Conformance.as_view(), name="conformance"),
    path("compare/", ComparePage.as_view(), name="compare"),
    path("figures/", figures.Dashboard.as_view(), name="figures"),
    path("figures/study.zip", figures.StudyFile.as_view(), name="study"),
    path("", include("geo1000.workflow.views.publication")),
    path("", include("geo1000.workflow.webhooks.views")),
]

app_name = "workflow"
urlpatterns = [
    path("", audits.AuditList.as_view(), name="audits"),
    path("audits/new/", audits.NewAudit.as_view(), name="new"),
    path("audits/upload/", audits.UploadStudy.as_view(), name="upload"),
    path("audits/<slug:slug>/", include(in_audit)),
    path("registrations/<slug:slug>/", registration.registration, name="registration"),
    path(
        "registrations/<slug:slug>/<int:version>.json",
        registration.registered_design,
        name="registered-design",
    ),
]
