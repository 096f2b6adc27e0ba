from django.urls import path

from geo1000.comparisons.api import CompareEndpoint
from geo1000.comparisons.views import ComparePage
from panels.audits.web import only_for
from panels.method.vocabulary import StudyKind

app_name = "comparisons"
page = path("audits/<slug:slug>/compare/", ComparePage.as_view(), name="compare")
endpoint = path("audits/<slug:slug>/comparison/", CompareEndpoint.as_view(), name="comparison")
# A question audit's own card compares its products and its waves.
urlpatterns = only_for(StudyKind.POPULATION, [page])
api_urlpatterns = only_for(StudyKind.POPULATION, [endpoint])
