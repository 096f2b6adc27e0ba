from django.db.models import QuerySet
from rest_framework import mixins

from panels.core.api.endpoints import ViewSet
from panels.core.api.serializers import JobSerializer
from panels.core.models import Job


class JobViewSet(mixins.RetrieveModelMixin, ViewSet[Job]):
    """A job that you started. Ask again until its state is `done` or `failed`."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    lookup_url_kwarg = "job"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Job]:
        return super().get_queryset().filter(actor=self.actor)
