from django.urls import include, path

from panels.audits.design.bases.pages import RecordEdit
from panels.countries import frame_views, views

registry = [
    path("", views.Registry.as_view(), name="registry"),
    path("<int:pk>/", RecordEdit.as_view(part=views.COUNTRIES), name="edit"),
    path("paste/", views.PasteVendorList.as_view(), name="paste"),
    path("populations/", views.ImportPopulations.as_view(), name="populations"),
    path("import/", views.ImportRegistry.as_view(), name="import"),
    path("export.<extension>", views.ExportRegistry.as_view(), name="export"),
]
frame = [
    path("", frame_views.Frame.as_view(), name="frame"),
    path("cell/", frame_views.EditCell.as_view(), name="cell"),
    path("cldr/", frame_views.ReturnToCldr.as_view(), name="frame-cldr"),
    path("import/", frame_views.ImportFrame.as_view(), name="frame-import"),
    path("export.<extension>", frame_views.ExportFrame.as_view(), name="frame-export"),
]

app_name = "countries"
urlpatterns = [
    path("audits/<slug:slug>/countries/", include(registry)),
    path("audits/<slug:slug>/frame/", include(frame)),
]
