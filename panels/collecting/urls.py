from django.urls import include, path

from panels.audits.web import Routes, audit_routes, only_for
from panels.collecting.runs import api, views
from panels.method.vocabulary import StudyKind

in_audit: Routes = [
    path("collecting/", views.Collecting.as_view(), name="run"),
    path("collecting/cap/", views.SetCap.as_view(), name="cap"),
    path("collecting/schedule/", views.AcceptSchedule.as_view(), name="schedule"),
    path("collecting/schedule/stop/", views.StopSchedule.as_view(), name="stop-schedule"),
    path("collecting/<int:wave>/start/", views.Start.as_view(), name="start-run"),
    path("collecting/<int:wave>/pause/", views.Pause.as_view(), name="pause-run"),
    path("collecting/<int:wave>/resume/", views.Resume.as_view(), name="resume-run"),
]
in_api: Routes = [
    *audit_routes("quotes", api.QuoteViewSet, "quote"),
    *audit_routes("runs", api.RunViewSet, "run"),
    *audit_routes("collection-plan", api.CollectionPlanViewSet, "collection-plan", single=True),
]

app_name = "collecting"
urlpatterns = [path("audits/<slug:slug>/", include(only_for(StudyKind.QUESTIONS, in_audit)))]
api_urlpatterns = only_for(StudyKind.QUESTIONS, in_api)
