from django.urls import URLPattern, URLResolver, include, path

from geo1000.lifecycle.amendments import addition_views as adding
from geo1000.lifecycle.amendments import registration
from geo1000.lifecycle.amendments.addition_api import Adding
from geo1000.lifecycle.amendments.api import Registration, VersionViewSet
from geo1000.lifecycle.amendments.fact_views import AddFact, AmendFromTable, ChangeFact
from geo1000.lifecycle.amendments.views import AddReserves, MendPrompt, RaiseFrequency
from geo1000.lifecycle.erasure.api import AnswerErasure, ParticipantViewSet
from geo1000.lifecycle.erasure.views import AnswerErasurePage, ErasurePage, FindParticipantPage
from geo1000.lifecycle.freezing.api import Planning
from geo1000.lifecycle.freezing.views import Freeze, Planner, QuestionPlanner, Review
from geo1000.lifecycle.home.audit_list import AuditList
from geo1000.lifecycle.home.views import Home, QuestionHome, Steps
from geo1000.lifecycle.starting import views as starting
from geo1000.lifecycle.starting.api import AuditDetail, Audits
from geo1000.lifecycle.waves.api import WaveViewSet
from geo1000.lifecycle.waves.question_views import CloseQuestionWave, OpenQuestionWave
from geo1000.lifecycle.waves.views import CloseWave, OpenWave
from panels.audits.web import audit_routes, only_for
from panels.core.api.endpoints import routes
from panels.method.vocabulary import StudyKind

population_amendments = [
    path("versions/new/frequency/", RaiseFrequency.as_view(), name="amend-frequency"),
    path("versions/new/prompt/", MendPrompt.as_view(), name="amend-prompt"),
    path("versions/new/reserves/", AddReserves.as_view(), name="amend-reserves"),
]
question_amendments = [
    path("versions/new/product/", adding.AddProduct.as_view(), name="add-product"),
    path("versions/new/entity/", adding.AddEntity.as_view(), name="add-entity"),
    path("versions/new/language/", adding.AddLanguage.as_view(), name="add-language"),
    path("versions/new/question/", adding.AddQuestion.as_view(), name="add-question"),
    path("versions/new/questions/", adding.AddQuestionsFromTable.as_view(), name="add-questions"),
    path("versions/new/waves/", adding.AddWaves.as_view(), name="add-waves"),
]
in_audit: list[URLPattern | URLResolver] = [
    path("", Home.as_view(for_questions=QuestionHome), name="home"),
    *only_for(StudyKind.POPULATION, [path("steps/", Steps.as_view(), name="steps")]),
    path(
        "copy/", starting.CopyAudit.as_view(for_questions=starting.CopyQuestionAudit), name="copy"
    ),
    path("versions/", registration.Versions.as_view(), name="versions"),
    path("versions/<int:version>.json", registration.DesignFile.as_view(), name="design-file"),
    path("planner/", Planner.as_view(for_questions=QuestionPlanner), name="planner"),
    path("freeze/", Freeze.as_view(for_questions=Review), name="freeze"),
    path(
        "waves/<int:wave>/open/", OpenWave.as_view(for_questions=OpenQuestionWave), name="open-wave"
    ),
    path(
        "waves/<int:wave>/close/",
        CloseWave.as_view(for_questions=CloseQuestionWave),
        name="close-wave",
    ),
    path("versions/new/fact/", AddFact.as_view(), name="amend-fact"),
    path("versions/new/fact/<int:pk>/", ChangeFact.as_view(), name="change-fact"),
    path("versions/new/facts/", AmendFromTable.as_view(), name="amend-facts"),
    *only_for(StudyKind.POPULATION, population_amendments),
    *only_for(StudyKind.QUESTIONS, question_amendments),
    path("erasure/", FindParticipantPage.as_view(), name="erasure"),
    path("erasure/<int:key>/", ErasurePage.as_view(), name="erase"),
    *only_for(
        StudyKind.QUESTIONS,
        [path("erasure/answers/<int:key>/", AnswerErasurePage.as_view(), name="erase-answer")],
    ),
]

app_name = "lifecycle"
urlpatterns = [
    path("", AuditList.as_view(), name="audits"),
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


versions = routes("versions", VersionViewSet, "version")
only_for(
    StudyKind.POPULATION,
    [
        route
        for route in versions
        if str(route.pattern) in ("versions/frequency/", "versions/prompt/", "versions/reserves/")
    ],
)
additions = [
    path("versions/additions/", Adding.as_view({"post": "additions"}), name="version-additions"),
    path("versions/questions/", Adding.as_view({"post": "questions"}), name="version-questions"),
]
api_in_audit: list[URLPattern | URLResolver] = [
    path("", AuditDetail.as_view({"get": "retrieve", "patch": "partial_update"}), name="audit"),
    path("copies/", AuditDetail.as_view({"post": "copy"}), name="audit-copy"),
    path("plan/", Planning.as_view({"get": "plan"}), name="plan"),
    *only_for(
        StudyKind.POPULATION,
        [path("plan/top-up/", Planning.as_view({"post": "top_up"}), name="top-up")],
    ),
    path("freeze/", Planning.as_view({"get": "checklist", "post": "freeze"}), name="freeze"),
    *only_for(
        StudyKind.QUESTIONS,
        [path("observations/<int:key>/erasure/", AnswerErasure.as_view(), name="answer-erasure")],
    ),
    path("registration/", Registration.as_view({"put": "show"}), name="registration"),
    *versions,
    *only_for(StudyKind.QUESTIONS, additions),
]
api_urlpatterns: list[URLPattern | URLResolver] = [
    path("audits/", Audits.as_view({"get": "list", "post": "create"}), name="audits"),
    path("studies/", Audits.as_view({"post": "upload"}), name="studies"),
    *audit_routes("waves", WaveViewSet, "wave"),
    *audit_routes("participants", ParticipantViewSet, "participant"),
    path("audits/<slug:slug>/", include(api_in_audit)),
]
