"""The pages of results that lie under an audit's overview."""

from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.views.generic import TemplateView

from geo1000.cards.questions.results import failures, result_map
from geo1000.results.answers import Behind
from geo1000.results.of_questions import QuestionResults
from geo1000.results.places import PlaceSerializer, results_for
from geo1000.results.reading import TABLES, Results, known
from panels.audits.in_audit import InAudit
from panels.audits.web import AuditPage
from panels.core.downloads import table_download
from panels.core.names import by_name, language_name
from panels.core.web import page_of
from panels.judging.blinding import ShowsResults

QUESTIONS_ON_A_PAGE = 50


class WithResults(InAudit):
    @cached_property
    def results(self) -> Results:
        asked = PlaceSerializer(data=self.request.GET)
        if not asked.is_valid():
            raise Http404
        return results_for(self.actor, self.audit, **asked.validated_data)


class QuestionsPage(WithResults, ShowsResults, AuditPage, TemplateView):
    def get_template_names(self) -> list[str]:
        return [f"{self.results.templates}questions.html"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        results = self.results
        context = super().get_context_data(results=results, card=results.outline, **kwargs)
        if isinstance(results, QuestionResults) and results.board:
            board = results.by_question
            page = page_of(self.request, list(failures(board, "questions")), QUESTIONS_ON_A_PAGE)
            topics = list(failures(board, "topics"))[:QUESTIONS_ON_A_PAGE]
            context |= {
                "board": board,
                "page_obj": page,
                "questions": result_map(board, "questions", page),
                "topics": result_map(board, "topics", topics),
                "tags": by_name(board.card["languages"], language_name),
            }
        return context


class AnswersPage(WithResults, ShowsResults, AuditPage, TemplateView):
    template_name = "results/questions/answers.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        results = self.results
        assert isinstance(results, QuestionResults)
        context = super().get_context_data(results=results, card=results.outline, **kwargs)
        if results.board:
            behind = Behind(results)
            page = page_of(self.request, behind.askings, behind.askings_on_a_page)
            context |= {
                "board": results.board,
                "figures": behind.figures,
                "page_obj": page,
                "askings": behind.side_by_side(list(page)),
            }
        return context


class TableFile(WithResults, ShowsResults, AuditPage):
    def get(
        self, request: HttpRequest, slug: str, table: str, extension: str
    ) -> StreamingHttpResponse:
        header, rows = self.results.table(known(table, TABLES))
        return table_download(f"{slug}-{table}", extension, header, rows)
