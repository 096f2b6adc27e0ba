from django.urls import path
from rest_framework.routers import SimpleRouter

from languages.assessments.api import GateViewSet
from languages.crossings.api import CrossingViewSet
from languages.findings.api import FindingViewSet

router = SimpleRouter(use_regex_path=False)
router.register("audits/<slug:slug>/gates", GateViewSet, "gate")
router.register("audits/<slug:slug>/findings", FindingViewSet, "finding")
urlpatterns = [
    *router.urls,
    path(
        "audits/<slug:slug>/crossings/",
        CrossingViewSet.as_view({"get": "list"}),
        name="crossing-list",
    ),
    path(
        "audits/<slug:slug>/crossings/<slug:country>/<slug:language>/",
        CrossingViewSet.as_view({"get": "retrieve", "put": "update", "delete": "destroy"}),
        name="crossing-detail",
    ),
]
