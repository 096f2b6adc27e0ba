from django.urls import URLPattern, URLResolver, include, path

from panels.audits.web import audit_routes, only_for
from panels.core.api.endpoints import routes
from panels.method.vocabulary import StudyKind
from panels.observations.api import FunnelViewSet, ObservationViewSet, RemovalViewSet
from panels.observations.views import funnel, imports, listing, observation

app_name = "observations"

observations = [
    path("", listing.ListPage.as_view(), name="list"),
    path("export.<str:extension>", listing.ObservationExport.as_view(), name="export"),
    path("ratings.<str:extension>", listing.RatingExport.as_view(), name="export-ratings"),
    path("import/", imports.ObservationImportPage.as_view(), name="import"),
    path("import-ratings/", imports.RatingImportPage.as_view(), name="import-ratings"),
    path("import-labels/", imports.LabelImportPage.as_view(), name="import-labels"),
    path("unchecked/", observation.NextUnchecked.as_view(), name="unchecked"),
    path("<int:key>/", observation.ObservationPage.as_view(), name="detail"),
    path("<int:key>/tags/", observation.TagsPage.as_view(), name="tags"),
    path("<int:key>/evidence/<slug:digest>/", observation.EvidenceFile.as_view(), name="evidence"),
]
in_audit: list[URLPattern | URLResolver] = [
    path("observations/", include(observations)),
    *only_for(StudyKind.POPULATION, [path("funnel/", funnel.FunnelPage.as_view(), name="funnel")]),
    path("removals/", observation.RemovalsPage.as_view(), name="removals"),
]
urlpatterns = [path("audits/<slug:slug>/", include(in_audit))]


api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("observations", ObservationViewSet, "observation"),
    *audit_routes("removals", RemovalViewSet, "removal"),
    *only_for(StudyKind.POPULATION, routes("audits/<slug:slug>", FunnelViewSet, "fieldwork")),
]
