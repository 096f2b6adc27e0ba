from django.urls import path

from geo1000.workflow.views.answer_coverage import AnswerCoveragePage
from geo1000.workflow.views.home import Home

app_name = "workflow"
urlpatterns = [
    path("audits/<slug:slug>/", Home.as_view(), name="home"),
    path(
        "audits/<slug:slug>/answer-coverage/", AnswerCoveragePage.as_view(), name="answer-coverage"
    ),
    path(
        "audits/<slug:slug>/answer-coverage.<slug:extension>",
        AnswerCoveragePage.as_view(),
        name="answer-coverage",
    ),
]
