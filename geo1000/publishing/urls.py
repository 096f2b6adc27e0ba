from django.urls import URLPattern, URLResolver, include, path

from geo1000.publishing.api import OwnCardViewSet, PublicationViewSet
from geo1000.publishing.full_bundle.api import FullBundleViewSet
from geo1000.publishing.full_bundle.views import FullBundle, FullBundleFile
from geo1000.publishing.public.api import CardViewSet, VersionViewSet
from geo1000.publishing.timestamps.api import TimestampViewSet
from geo1000.publishing.timestamps.views import Timestamps, Token
from geo1000.publishing.views import Publish, Request, Withdraw
from panels.audits.web import audit_routes
from panels.core.api.endpoints import routes

in_audit = [
    path("publish/", Publish.as_view(), name="publish"),
    path("publish/requests/<int:number>/", Request.as_view(), name="publication-request"),
    path("publish/v<int:version>/withdraw/", Withdraw.as_view(), name="withdraw"),
    path("timestamps/", Timestamps.as_view(), name="timestamps"),
    path("timestamps/<int:number>.tsr", Token.as_view(), name="timestamp"),
    path("full-bundle/", FullBundle.as_view(), name="full-bundle"),
    path("full-bundle.zip", FullBundleFile.as_view(), name="full-bundle-file"),
]

app_name = "publishing"
urlpatterns = [path("audits/<slug:slug>/", include(in_audit))]


api_urlpatterns: list[URLPattern | URLResolver] = [
    *routes("cards", CardViewSet, "card"),
    *routes("cards/<slug:slug>/versions", VersionViewSet, "card-version"),
    *audit_routes("publications", PublicationViewSet, "publication"),
    *audit_routes("cards", OwnCardViewSet, "own-card"),
    *audit_routes("timestamps", TimestampViewSet, "timestamp"),
    *audit_routes("full-bundle", FullBundleViewSet, "full-bundle"),
]
