from django.urls import include, path

from panels.audits.design.bases.pages import DesignExport, record_urls
from sentinels.cycle import views
from sentinels.cycle.schedule import export_schedule

cycle = [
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
urlpatterns = [path("audits/<slug:slug>/cycle/", include(cycle))]
