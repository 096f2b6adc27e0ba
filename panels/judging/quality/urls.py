from django.urls import URLPattern, URLResolver, path

from panels.audits.web import audit_routes
from panels.judging.quality import api, views

JUDGE = "audits/<slug:slug>/judging/judges/<int:user>/"

urlpatterns = [
    path("audits/<slug:slug>/judging/quality/", views.QualityPage.as_view(), name="quality"),
    path(JUDGE + "pause/", views.PausePage.as_view(), name="pause"),
    path(JUDGE + "resume/", views.ResumePage.as_view(), name="resume"),
]

api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("judging/quality", api.QualityViewSet, "judge-quality"),
    *audit_routes("judging/judges", api.PausingViewSet, "judge"),
]
