from django.urls import path

from panels.judging.views import judge, team

app_name = "judging"
urlpatterns = [
    path("judging/", judge.QueuePage.as_view(), name="queue"),
    path("judging/declarations/<slug:code>/", judge.DeclarationPage.as_view(), name="declare"),
    path("judging/items/<uuid:item>/", judge.ItemPage.as_view(), name="item"),
    path("judging/items/<uuid:item>/release/", judge.ReleaseView.as_view(), name="release"),
    path("judging/items/<uuid:item>/correct/", judge.CorrectionPage.as_view(), name="correct"),
    path("judging/items/<uuid:item>/consensus/", judge.ConsensusPage.as_view(), name="consensus"),
    path("judging/ratings/", judge.OwnRatingsPage.as_view(), name="ratings"),
    path("audits/<slug:slug>/judging/", team.OverviewPage.as_view(), name="overview"),
    path("audits/<slug:slug>/judging/finish/", team.ClosurePage.as_view(), name="close"),
    path(
        "audits/<slug:slug>/judging/counts.<slug:extension>",
        team.WorkloadDownload.as_view(),
        name="workloads",
    ),
]
