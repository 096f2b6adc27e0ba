"""The registry and the frame as tables that their imports read back."""

from django.http import StreamingHttpResponse

from panels.audits.models import Audit
from panels.core.downloads import table_download
from panels.countries.frame import current_frame

REGISTRY = ("status", "population", "frequency", "source", "residents", "share", "share_source")


def export_registry(audit: Audit, extension: str) -> StreamingHttpResponse:
    """With the frequency classes that amendments raised."""
    raised = dict(audit.frequencyraise_set.order_by("pk").values_list("country", "frequency"))
    rows = []
    for country in audit.country_set.all():
        country.frequency = raised.get(country.code, country.frequency)
        rows.append((country.code, str(country), *(getattr(country, name) for name in REGISTRY)))
    return table_download("countries", extension, ("country", "name", *REGISTRY), rows)


def export_frame(audit: Audit, extension: str) -> StreamingHttpResponse:
    rows = [(cell.country, cell.language, cell.population) for cell in current_frame(audit)]
    return table_download("frame", extension, ("country", "language", "population"), rows)
