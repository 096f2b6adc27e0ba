from django.urls import path

from geo1000.comparisons.api import CompareEndpoint
from geo1000.comparisons.views import ComparePage

app_name = "comparisons"
urlpatterns = [path("audits/<slug:slug>/compare/", ComparePage.as_view(), name="compare")]
api_urlpatterns = [
    path("audits/<slug:slug>/comparison/", CompareEndpoint.as_view(), name="comparison"),
]
