from django.urls import path

from panels.core import views

app_name = "core"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("jobs/<uuid:job>/", views.job_progress, name="job"),
]
