from django.urls import include, path

from panels.audits.design.bases.pages import DesignExport, RecordEdit
from panels.audits.web import audit_routes, only_for
from panels.countries.api import CountryViewSet, FrameViewSet
from panels.countries.exports import export_frame, export_registry
from panels.countries.views import frame, registry
from panels.method.vocabulary import StudyKind

registry_pages = [
    path("", registry.Registry.as_view(), name="registry"),
    path("<int:pk>/", RecordEdit.as_view(part=registry.COUNTRIES), name="edit"),
    path("paste/", registry.PasteVendorList.as_view(), name="paste"),
    path("populations/", registry.ImportPopulations.as_view(), name="populations"),
    path("import/", registry.ImportRegistry.as_view(), name="import"),
    path("export.<extension>", DesignExport.as_view(table=export_registry), name="export"),
]
frame_pages = [
    path("", frame.Frame.as_view(), name="frame"),
    path("cell/", frame.EditCell.as_view(), name="cell"),
    path("cldr/", frame.ReturnToCldr.as_view(), name="frame-cldr"),
    path("import/", frame.ImportFrame.as_view(), name="frame-import"),
    path("export.<extension>", DesignExport.as_view(table=export_frame), name="frame-export"),
]

app_name = "countries"
urlpatterns = only_for(
    StudyKind.POPULATION,
    [
        path("audits/<slug:slug>/countries/", include(registry_pages)),
        path("audits/<slug:slug>/frame/", include(frame_pages)),
    ],
)


api_urlpatterns = only_for(
    StudyKind.POPULATION,
    [
        *audit_routes("countries", CountryViewSet, "country"),
        *audit_routes("frame", FrameViewSet, "frame", single=True),
    ],
)
