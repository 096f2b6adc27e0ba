from django.urls import include, path

from geo1000.results.api import FiguresViewSet
from geo1000.results.pages import AnswersPage, QuestionsPage, TableFile
from geo1000.results.results_api import ResultsViewSet
from geo1000.results.views import AnswerCoveragePage, Conformance, Dashboard, StudyFile
from panels.audits.web import only_for
from panels.method.vocabulary import StudyKind

in_audit = [
    path("figures/", Dashboard.as_view(), name="figures"),
    path("figures/study.zip", StudyFile.as_view(), name="study"),
    path("results/questions/", QuestionsPage.as_view(), name="questions"),
    path("results/<slug:table>.<slug:extension>", TableFile.as_view(), name="table"),
    *only_for(
        StudyKind.QUESTIONS,
        [path("results/questions/answers/", AnswersPage.as_view(), name="answers")],
    ),
]
of_people = [
    path("conformance/", Conformance.as_view(), name="conformance"),
    path("answer-coverage/", AnswerCoveragePage.as_view(), name="answer-coverage"),
    path("answer-coverage.<slug:extension>", AnswerCoveragePage.as_view(), name="answer-coverage"),
]

app_name = "results"
urlpatterns = [
    path("audits/<slug:slug>/", include([*in_audit, *only_for(StudyKind.POPULATION, of_people)]))
]


api_in_audit = [
    path("figures/", FiguresViewSet.as_view({"get": "figures"}), name="figures"),
    path("figures/study.zip", FiguresViewSet.as_view({"get": "study"}), name="study"),
    path("results/", ResultsViewSet.as_view({"get": "overview"}), name="results"),
    path(
        "results/charts/<slug:table>/",
        ResultsViewSet.as_view({"get": "table"}),
        name="results-table",
    ),
    *only_for(
        StudyKind.QUESTIONS,
        [
            path(
                "results/answers/",
                ResultsViewSet.as_view({"get": "answers"}),
                name="results-answers",
            )
        ],
    ),
]
api_of_people = [
    path("conformance/", FiguresViewSet.as_view({"get": "conformance"}), name="conformance"),
    path("answer-coverage/", FiguresViewSet.as_view({"get": "coverage"}), name="answer-coverage"),
    path(
        "answer-coverage/export/<extension>/",
        FiguresViewSet.as_view({"get": "export_coverage"}),
        name="answer-coverage-export",
    ),
]
api_urlpatterns = [
    path(
        "audits/<slug:slug>/",
        include([*api_in_audit, *only_for(StudyKind.POPULATION, api_of_people)]),
    )
]
