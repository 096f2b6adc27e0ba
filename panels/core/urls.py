from django.urls import path

from panels.core import views
from panels.core.api.endpoints import routes
from panels.core.api.jobs import JobViewSet

app_name = "core"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("jobs/<uuid:job>/", views.job_progress, name="job"),
]
api_urlpatterns = routes("jobs", JobViewSet, "job")
