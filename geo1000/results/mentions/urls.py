from django.urls import include, path

from geo1000.results.mentions.api import MentionViewSet
from geo1000.results.mentions.views import MatchesPage, MentionsFile, MentionsPage
from panels.audits.web import audit_routes, only_for
from panels.method.vocabulary import StudyKind

pages = [
    path("mentions/", MentionsPage.as_view(), name="mentions"),
    path("mentions.<slug:extension>", MentionsFile.as_view(), name="file"),
    path("mentions/matches/", MatchesPage.as_view(), name="matches"),
]

app_name = "mentions"
urlpatterns = [path("audits/<slug:slug>/", include(only_for(StudyKind.QUESTIONS, pages)))]
api_urlpatterns = only_for(StudyKind.QUESTIONS, audit_routes("mentions", MentionViewSet, "mention"))
