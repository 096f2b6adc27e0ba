from django.urls import URLPattern, URLResolver, path

from panels.audits.web import audit_routes
from panels.core.api.endpoints import routes
from panels.judging.api import judge as judge_api
from panels.judging.api import team as team_api
from panels.judging.api.hand_backs import HandBackViewSet
from panels.judging.coordinating import views as coordinating
from panels.judging.known_answers import urls as known_answers
from panels.judging.quality import urls as quality
from panels.judging.views import judge, team
from panels.judging.views.hand_backs import HandBackList, HandBackPage

app_name = "judging"
urlpatterns = [
    *known_answers.urlpatterns,
    *quality.urlpatterns,
    path("judging/", judge.QueuePage.as_view(), name="queue"),
    path("judging/declarations/<slug:code>/", judge.DeclarationPage.as_view(), name="declare"),
    path("judging/items/<uuid:item>/", judge.ItemPage.as_view(), name="item"),
    path("judging/items/<uuid:item>/release/", judge.ReleaseView.as_view(), name="release"),
    path("judging/items/<uuid:item>/correct/", judge.CorrectionPage.as_view(), name="correct"),
    path("judging/items/<uuid:item>/consensus/", judge.ConsensusPage.as_view(), name="consensus"),
    path("judging/items/<uuid:item>/hand-back/", HandBackPage.as_view(), name="hand-back"),
    path("audits/<slug:slug>/judging/handed-back/", HandBackList.as_view(), name="hand-backs"),
    path("judging/ratings/", judge.OwnRatingsPage.as_view(), name="ratings"),
    path("coordinating/", coordinating.CoordinatingPage.as_view(), name="coordinating"),
    path("audits/<slug:slug>/judging/", team.OverviewPage.as_view(), name="overview"),
    path("audits/<slug:slug>/judging/finish/", team.ClosurePage.as_view(), name="close"),
    path(
        "audits/<slug:slug>/judging/counts.<slug:extension>",
        team.WorkloadDownload.as_view(),
        name="workloads",
    ),
]


api_urlpatterns: list[URLPattern | URLResolver] = [
    *known_answers.api_urlpatterns,
    *quality.api_urlpatterns,
    path("judging/", judge_api.QueueView.as_view(), name="judging-queue"),
    path("coordinating/", coordinating.CoordinatingView.as_view(), name="coordinating"),
    path("audits/<slug:slug>/judging/", team_api.JudgingView.as_view(), name="judging-overview"),
    path(
        "audits/<slug:slug>/judging/export/<extension>/",
        team_api.WorkloadExport.as_view(),
        name="judging-export",
    ),
    *routes("judging/items", judge_api.ItemViewSet, "judging-item"),
    *routes("judging/ratings", judge_api.OwnRatingViewSet, "judging-rating"),
    *routes("judging/declarations", judge_api.DeclarationViewSet, "judging-declaration"),
    *audit_routes("judging/hand-backs", HandBackViewSet, "judging-hand-back"),
    *audit_routes("ratings", team_api.RatingViewSet, "rating"),
    *audit_routes("judging/closures", team_api.ClosureViewSet, "judging-closure"),
]
