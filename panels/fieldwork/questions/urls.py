from django.urls import path

from panels.audits.web import audit_routes, only_for
from panels.fieldwork.questions import api, views
from panels.method.vocabulary import StudyKind

pages = [
    path("ask/", views.TakeQuestion.as_view(), name="ask"),
    path("ask/<int:wave>/<slug:code>/", views.AskQuestion.as_view(), name="answer"),
    path("progress/", views.ProgressPage.as_view(), name="progress"),
]
in_audit = only_for(StudyKind.QUESTIONS, pages)
api_urlpatterns = only_for(
    StudyKind.QUESTIONS, audit_routes("answers", api.AnswerViewSet, "answer")
)
