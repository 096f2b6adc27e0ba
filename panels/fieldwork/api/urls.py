from django.urls import include, path

from panels.core.api.endpoints import routes
from panels.fieldwork.api import participants, team

in_audit = [
    path("slots/<int:number>/observations/", team.RecordObservation.as_view(), name="record"),
    path("links/export/<extension>/", team.Links.as_view(), name="links"),
    path("contacts/import/", team.Contacts.as_view(), name="contacts-import"),
    path("participant-counts/export/<extension>/", team.Payments.as_view(), name="payments"),
    *routes("slots", team.SlotViewSet, "slot"),
    *routes("entry-links", team.EntryLinkViewSet, "entry-link"),
]
urlpatterns = [
    path("audits/<slug:slug>/", include(in_audit)),
    path("participation/", participants.Participation.as_view(), name="participation"),
    path("participation/answers/", participants.Answers.as_view(), name="participation-answers"),
    path("arrivals/", participants.Arrivals.as_view(), name="arrivals"),
]
