import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from panels.audits.creation import create_audit
from panels.audits.design.defaults import fill_defaults
from panels.audits.models import Audit
from panels.core.models import Job
from panels.countries.registry import fill_registry


@pytest.fixture
def blank(lead):
    """An audit as it is when its lead first sees it."""
    audit = Audit(name="Orion audit", entity="Example Instruments", product="Orion AI")
    create_audit(audit, actor=lead)
    fill_registry(audit, actor=lead)
    fill_defaults(audit, actor=lead)
    return audit


@pytest.fixture
def site(client, lead):
    client.force_login(lead)
    return client


@pytest.fixture
def rest(api, lead):
    return api(lead)


@pytest.fixture
def open_form(site):
    """`open_form(route, audit)` reads a page, and gives a function that submits its form."""

    def read(route, audit, *args):
        address = reverse(route, args=[audit.slug, *args])
        form = site.get(address).context["form"]
        shown = {
            f.html_name: f.value() for f in form if f.value() not in (None, False) or f.value() == 0
        }
        return lambda **typed: site.post(address, shown | typed)

    return read


@pytest.fixture
def import_through_page(site, run_jobs):
    """Previews, then imports. Gives the preview's report."""

    def run(route, audit, **data):
        address = site.post(reverse(route, args=[audit.slug]), data).url
        preview = site.get(address).context
        assert "report" in preview, preview["faults"]
        mapping = {field.name: field.value() or "" for field in preview["form"]}
        site.post(address, mapping | {"import": ""})
        run_jobs()
        assert not Job.objects.exclude(errors=[]).values_list("errors")
        return preview["report"]

    return run


@pytest.fixture
def send_file(rest, run_jobs):
    def send(audit, path, text, **options):
        file = SimpleUploadedFile("table.csv", text if isinstance(text, bytes) else text.encode())
        address = f"/api/v1/audits/{audit.slug}/{path}/"
        response = rest.post(address, {"file": file, **options}, format="multipart")
        run_jobs()
        return response

    return send
