from django.db.models import QuerySet
from rest_framework import mixins, viewsets
from rest_framework.routers import SimpleRouter

from panels.core.models import Job
from panels.core.serializers import JobSerializer
from panels.core.web import SignedIn


class JobViewSet(SignedIn, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Job]):
    """A job that you started. Ask again until its state is `done` or `failed`."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    lookup_url_kwarg = "job"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Job]:
        return super().get_queryset().filter(actor=self.actor)


router = SimpleRouter(use_regex_path=False)
router.register("jobs", JobViewSet, "job")
urlpatterns = router.urls
