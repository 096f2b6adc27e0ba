from django.urls import URLPattern, URLResolver, include, path

from geo1000.webhooks.api import DeliveryViewSet, WebhookViewSet
from geo1000.webhooks.views import Log, Stop, Webhooks
from panels.audits.web import audit_routes

in_audit = [
    path("webhooks/", Webhooks.as_view(), name="webhooks"),
    path("webhooks/<int:webhook>/", Log.as_view(), name="webhook"),
    path("webhooks/<int:webhook>/stop/", Stop.as_view(), name="stop-webhook"),
]

app_name = "webhooks"
urlpatterns = [path("audits/<slug:slug>/", include(in_audit))]


api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("webhooks", WebhookViewSet, "webhook"),
    *audit_routes("webhooks/<int:webhook>/deliveries", DeliveryViewSet, "delivery"),
]
