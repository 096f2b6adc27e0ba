from django.urls import path

from panels.audits.web import audit_routes
from panels.core.api.endpoints import routes
from panels.judging.api import judge, team

urlpatterns = [
    path("judging/", judge.QueueView.as_view(), name="judging-queue"),
    path("audits/<slug:slug>/judging/", team.JudgingView.as_view(), name="judging-overview"),
    path(
        "audits/<slug:slug>/judging/export/<extension>/",
        team.WorkloadExport.as_view(),
        name="judging-export",
    ),
    *routes("judging/items", judge.ItemViewSet, "judging-item"),
    *routes("judging/ratings", judge.OwnRatingViewSet, "judging-rating"),
    *routes("judging/declarations", judge.DeclarationViewSet, "judging-declaration"),
    *audit_routes("ratings", team.RatingViewSet, "rating"),
    *audit_routes("judging/closures", team.ClosureViewSet, "judging-closure"),
]
