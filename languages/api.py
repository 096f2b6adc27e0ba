from django.urls import path

from languages.assessments.api import GateViewSet
from languages.crossings.api import CrossingViewSet
from languages.findings.api import FindingViewSet
from panels.audits.web import audit_routes

urlpatterns = [
    *audit_routes("gates", GateViewSet, "gate"),
    *audit_routes("findings", FindingViewSet, "finding"),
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
