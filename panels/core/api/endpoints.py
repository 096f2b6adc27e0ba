"""The bases of all endpoints, and their routes."""

from collections.abc import Iterable
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.urls import URLPattern, URLResolver
from rest_framework.generics import GenericAPIView
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import ViewSetMixin

from panels.core.api import idempotency
from panels.core.api.paging import OnePage
from panels.core.api.parsers import require_storable
from panels.core.api.serializers import JobSerializer
from panels.core.models import Job
from panels.core.web import SignedIn

Record = TypeVar("Record", bound=Model)
Kind = type[BaseSerializer[Any]]


class Endpoint(SignedIn, GenericAPIView[Record]):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        require_storable([kwargs, dict(request.query_params.lists())])
        if request.method == "POST" and idempotency.HEADER in request.headers:
            # DRF looks the handler up after this, so a repeat passes the same checks first.
            handler = getattr(self, "post", self.http_method_not_allowed)
            vars(self)["post"] = partial(idempotency.once, self, handler)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that asks for CSV or a picture gets the file, not a 406."""
        return JSONRenderer(), JSONRenderer.media_type

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        return Response(status=HTTPStatus.NO_CONTENT)

    def sent(self, kind: Kind | None = None, **options: Any) -> dict[str, Any]:
        """The body's values. By default `kind` is the endpoint's own serializer."""
        return dict(self.checked(kind, **options).validated_data)

    def asked(self, kind: Kind) -> dict[str, Any]:
        """The query's values."""
        return self.sent(kind, data=self.request.query_params)

    def checked(self, kind: Kind | None = None, **options: Any) -> Any:
        """The valid serializer itself, for one that fills a record in."""
        options = {"data": self.request.data, "context": self.get_serializer_context()} | options
        serializer = (kind or self.get_serializer_class())(**options)
        serializer.is_valid(raise_exception=True)
        require_storable(serializer.validated_data)
        return serializer

    def listed(self, rows: Iterable[Any], kind: Kind | None = None) -> Response:
        """A page of a queryset, or all of a short list in the same shape."""
        pages: Any = self.paginator if isinstance(rows, QuerySet) else OnePage()
        page = pages.paginate_queryset(rows, self.request, self)
        shown = (kind or self.get_serializer_class())(page, many=True)
        response: Response = pages.get_paginated_response(shown.data)
        return response


class ViewSet(ViewSetMixin, Endpoint[Record]):
    lookup_value_converter = "int"


class SingleRouter(SimpleRouter):
    """For what there is one of: it is retrieved where a list would be."""

    routes = [
        SimpleRouter.routes[0]._replace(mapping={"get": "retrieve"}, name="{basename}"),  # type: ignore[call-arg]
        SimpleRouter.routes[1],
    ]


def routes(
    prefix: str, viewset: type[ViewSet[Any]], name: str, *, single: bool = False
) -> list[URLPattern | URLResolver]:
    router = (SingleRouter if single else SimpleRouter)(use_regex_path=False)
    router.register(prefix, viewset, name)
    return router.urls


def started(job: Job) -> Response:
    return Response(JobSerializer(job).data, HTTPStatus.ACCEPTED)
