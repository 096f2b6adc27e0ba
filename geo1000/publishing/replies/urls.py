from django.urls import URLPattern, URLResolver, include, path

from geo1000.publishing.replies import holder_api, holder_views, team_views
from geo1000.publishing.replies.models import ReplyLink
from geo1000.publishing.replies.team_api import ReplyLinkViewSet
from panels.audits.web import audit_routes
from panels.core.by_link import behind

by_link = behind(ReplyLink)
of_the_team = [
    path("", team_views.Links.as_view(), name="list"),
    path("new/", team_views.Offer.as_view(), name="offer"),
    path("unheard/", team_views.CloseUnheard.as_view(), name="unheard"),
    path("<int:number>/", team_views.Link.as_view(), name="link"),
    path("<int:number>/revoke/", team_views.Revoke.as_view(), name="revoke"),
    path("<int:number>/erase-statement/", team_views.EraseStatement.as_view(), name="erase"),
]

app_name = "replies"
urlpatterns = [
    path("audits/<slug:slug>/replies/", include(of_the_team)),
    path("reply/", by_link(holder_views.Answers.as_view()), name="answers"),
    path("reply/dispute/<int:key>/", by_link(holder_views.Dispute.as_view()), name="dispute"),
    path("reply/statement/", by_link(holder_views.Statement.as_view()), name="statement"),
    path("reply/finish/", by_link(holder_views.Finish.as_view()), name="finish"),
]

api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("replies", ReplyLinkViewSet, "reply-link"),
    path("reply/", holder_api.OwnReply.as_view(), name="reply"),
    path("reply/answers/", holder_api.OwnAnswers.as_view(), name="reply-answers"),
    path("reply/disputes/", holder_api.OwnDisputes.as_view(), name="reply-disputes"),
    path("reply/statement/", holder_api.OwnStatement.as_view(), name="reply-statement"),
    path("reply/finish/", holder_api.OwnFinish.as_view(), name="reply-finish"),
]
