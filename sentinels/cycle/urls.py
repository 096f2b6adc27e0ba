from django.urls import include, path

from panels.audits.design.bases.pages import DesignExport, record_urls
from panels.audits.web import audit_routes, only_for
from panels.method.vocabulary import StudyKind
from sentinels.cycle import views
from sentinels.cycle.api import CycleViewSet, MatrixViewSet, PriorityViewSet
from sentinels.cycle.schedule import export_schedule

pages = [
    path("", views.CycleSettings.as_view(), name="cycle"),
    path("matrix/", views.Matrix.as_view(), name="matrix"),
    path("matrix.<extension>", DesignExport.as_view(table=export_schedule), name="matrix-export"),
    *record_urls(
        "priorities",
        views.PRIORITIES,
        template="sentinels/priorities.html",
        parent="sentinels:cycle",
        following="sentinels:matrix",
    ),
]
urlpatterns = [path("audits/<slug:slug>/cycle/", include(pages))]


api_urlpatterns = only_for(
    StudyKind.POPULATION,
    [
        path(
            "audits/<slug:slug>/cycle/",
            CycleViewSet.as_view({"get": "retrieve", "patch": "partial_update"}),
            name="cycle",
        ),
        *audit_routes("priorities", PriorityViewSet, "priority"),
        *audit_routes("matrix", MatrixViewSet, "matrix"),
    ],
)
