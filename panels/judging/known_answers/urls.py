from django.urls import URLPattern, URLResolver, path

from panels.audits.web import audit_routes
from panels.core.api.endpoints import routes
from panels.judging.known_answers import api, views

ITEMS = "audits/<slug:slug>/judging/known-answers/"

urlpatterns = [
    path(ITEMS, views.ListPage.as_view(), name="known-answers"),
    path(ITEMS + "write/", views.WritingPage.as_view(), name="write-known"),
    path(ITEMS + "settled/", views.SettledPage.as_view(), name="settled-known"),
    path(ITEMS + "import/", views.ImportPage.as_view(), name="import-known"),
    path(ITEMS + "written.<slug:extension>", views.Download.as_view(), name="export-known"),
    path(ITEMS + "<int:known>/withdraw/", views.WithdrawalPage.as_view(), name="withdraw-known"),
    path(
        "judging/declarations/<slug:code>/practice/", views.StartPractice.as_view(), name="practise"
    ),
    path("judging/practice/<uuid:item>/", views.PracticePage.as_view(), name="practice"),
]

api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("judging/known-answers", api.KnownAnswerViewSet, "known-answer"),
    *routes("judging/practice", api.PracticeViewSet, "judging-practice"),
]
