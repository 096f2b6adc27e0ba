from django.urls import include, path
from rest_framework.routers import SimpleRouter

from panels.fieldwork.api import participants, team

router = SimpleRouter(use_regex_path=False)
router.register("slots", team.SlotViewSet, "slot")
router.register("entry-links", team.EntryLinkViewSet, "entry-link")

in_audit = [
    path("slots/<int:number>/observations/", team.RecordObservation.as_view(), name="record"),
    path("links.<slug:extension>", team.Links.as_view(), name="links"),
    path("participant-counts.<slug:extension>", team.Payments.as_view(), name="payments"),
    *router.urls,
]
urlpatterns = [
    path("audits/<slug:slug>/", include(in_audit)),
    path("participation/", participants.Participation.as_view(), name="participation"),
    path("participation/answers/", participants.Answers.as_view(), name="participation-answers"),
    path("arrivals/", participants.Arrivals.as_view(), name="arrivals"),
]
