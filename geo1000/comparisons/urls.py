from django.urls import URLPattern, URLResolver, include, path

from geo1000.comparisons.api import CompareEndpoint
from geo1000.comparisons.views import ComparePage

in_audit = [
    path("compare/", ComparePage.as_view(), name="compare"),
]

app_name = "comparisons"
urlpatterns = [path("audits/<slug:slug>/", include(in_audit))]


api_urlpatterns: list[URLPattern | URLResolver] = [
    path("audits/<slug:slug>/comparison/", CompareEndpoint.as_view(), name="comparison"),
]
