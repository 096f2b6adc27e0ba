from django.urls import path

from panels.audits.design.bases.pages import DesignExport, record_urls
from panels.audits.facts import api, views
from panels.audits.facts.tables import export_facts
from panels.audits.web import audit_routes

urlpatterns = [
    *record_urls("facts", views.FACTS, template="audits/facts.html", view=views.FactList),
    path("facts/import/", views.ImportFacts.as_view(), name="facts-import"),
    path("facts/export.<extension>", DesignExport.as_view(table=export_facts), name="facts-export"),
]
api_urlpatterns = audit_routes("facts", api.ReferenceFactViewSet, "fact")
