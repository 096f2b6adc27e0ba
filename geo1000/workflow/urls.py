from django.urls import path

from geo1000.workflow.views.home import Home

app_name = "workflow"
urlpatterns = [
    path("audits/<slug:slug>/", Home.as_view(), name="home"),
]
