from django.urls import URLPattern, URLResolver, include, path

from panels.audits.web import only_for
from panels.core.api.endpoints import routes
from panels.fieldwork.api import participants, team
from panels.fieldwork.questions import urls as questions
from panels.fieldwork.views import capturing, participating, recruiting, slots
from panels.method.vocabulary import StudyKind

in_audit = [
    path("capture/", capturing.TakeSlot.as_view(), name="capture"),
    path("capture/<int:number>/", capturing.Record.as_view(), name="record"),
    path("slots/", slots.SlotList.as_view(), name="slots"),
    path("slots/<int:number>/", slots.SlotDetail.as_view(), name="slot"),
    path("slots/<int:number>/people/", slots.NamePeople.as_view(), name="people"),
    path("slots/<int:number>/people/<int:rank>/replace/", slots.Replace.as_view(), name="replace"),
    path("slots/<int:number>/people/<int:rank>/revoke/", slots.Revoke.as_view(), name="revoke"),
    path("links/", recruiting.Links.as_view(), name="links"),
    path("links.<slug:extension>", recruiting.LinksDownload.as_view(), name="links-download"),
    path("links/contacts/", recruiting.ImportContacts.as_view(), name="import-contacts"),
    path(
        "entry-links.<slug:extension>",
        recruiting.EntryLinksDownload.as_view(),
        name="entry-links-download",
    ),
    path("entry-links/", recruiting.EntryLinks.as_view(), name="entry-links"),
    path("entry-links/<int:entry>/", recruiting.EditEntryLink.as_view(), name="entry-link"),
    path(
        "entry-links/<int:entry>/revoke/",
        recruiting.RevokeEntryLink.as_view(),
        name="revoke-entry-link",
    ),
    path(
        "participant-counts.<slug:extension>",
        recruiting.PaymentsDownload.as_view(),
        name="payments",
    ),
]

app_name = "fieldwork"
urlpatterns = [
    path("take-part/", participating.take_part, name="take-part"),
    path("enter/", participating.enter, name="enter"),
    path("audits/<slug:slug>/", include(only_for(StudyKind.POPULATION, in_audit))),
    path("audits/<slug:slug>/", include(questions.in_audit)),
]


api_in_audit: list[URLPattern | URLResolver] = [
    path("slots/<int:number>/observations/", team.RecordObservation.as_view(), name="record"),
    path("links/export/<extension>/", team.Links.as_view(), name="links"),
    path("contacts/import/", team.Contacts.as_view(), name="contacts-import"),
    path("participant-counts/export/<extension>/", team.Payments.as_view(), name="payments"),
    *routes("slots", team.SlotViewSet, "slot"),
    *routes("entry-links", team.EntryLinkViewSet, "entry-link"),
]
api_urlpatterns: list[URLPattern | URLResolver] = [
    path("participation/", participants.Participation.as_view(), name="participation"),
    path("participation/answers/", participants.Answers.as_view(), name="participation-answers"),
    path("arrivals/", participants.Arrivals.as_view(), name="arrivals"),
    path("audits/<slug:slug>/", include(only_for(StudyKind.POPULATION, api_in_audit))),
    *questions.api_urlpatterns,
]
