from contextlib import suppress
from hashlib import sha256
from threading import Thread

import pytest
from django.utils import timezone

from geo1000.publishing.bundle.verifying import verify
from geo1000.publishing.timestamps.actions import ATTEMPTS, start_stamping
from geo1000.publishing.timestamps.rfc3161 import read_certificates, stamped_at
from panels.audits.design.registration import show_registration
from panels.audits.models import Role
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job
from panels.tables.faults import BadInput
from tests.factories import make_member
from tests.geo1000.publishing.authority import CONFIGURATION, Authority, make_certificates, openssl
from tests.geo1000.publishing.helpers import corrected, judged_wave, publish
from tests.geo1000.publishing.tampering import replace, rewrite_ledger, run_verify, unpack


@pytest.fixture
def authority(settings, tmp_path_factory):
    with Authority(tmp_path_factory.mktemp("authority")) as server:
        settings.TIMESTAMP_URL = server.url
        settings.TIMESTAMP_CERTIFICATE = str(server.certificate)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def stamp(lead):
    def to_the_end(subject):
        job = start_stamping(subject, actor=lead)
        while not job.finished:
            Job.objects.update(heard_at=timezone.now())
            jobs.run(job.pk)
            job.refresh_from_db()
        return job

    return to_the_end


def test_there_is_no_authority_until_the_operator_names_one(frozen, lead):
    with pytest.raises(Refused, match="has not chosen"):
        start_stamping(frozen.versions.get(), actor=lead)


def test_verify_trusts_only_the_authority_that_it_is_given(
    client, authority, stamp, frozen, tmp_path
):
    stamp(frozen.versions.get())
    card = publish(judged_wave(frozen))
    assert "timestamp authority" not in client.get(card.get_absolute_url()).text
    stamp(card)
    assert "timestamp authority" in client.get(card.get_absolute_url()).text
    token, bundle = tmp_path / "card.tsr", card.bundle.path
    token.write_bytes(client.get(f"{card.get_absolute_url()}card.tsr").getvalue())
    trusted = ("--certificate", authority.certificate)

    assert "timestamps were not checked" in run_verify(bundle).output
    design_only = run_verify(bundle, *trusted).output
    assert "self-consistent" in design_only
    assert "Design version 1 existed by" in design_only
    both = run_verify(bundle, *trusted, "--timestamp", token, "--fingerprint", card.fingerprint)
    assert both.output.startswith("VERIFIED")
    assert "This bundle existed by" in both.output
    assert run_verify(bundle, "--timestamp", token).exit_code == 2
    assert run_verify(bundle, "--certificate", token).exit_code == 2
    stranger = ("--certificate", make_certificates(tmp_path))
    assert run_verify(bundle, *stranger, "--timestamp", token).exit_code == 1
    another_card = corrected(frozen).bundle.path
    assert run_verify(another_card, *trusted, "--timestamp", token).exit_code == 1

    imprint = sha256(card.fingerprint.encode()).hexdigest()
    checked = openssl(
        authority.folder, f"ts -verify -digest {imprint} -in {token} -CAfile root.pem"
    )
    assert b"OK" in checked


@pytest.mark.parametrize(("outages", "stored"), [(2, 1), (ATTEMPTS, 0)])
def test_an_authority_that_is_away_is_asked_again(authority, stamp, frozen, outages, stored):
    authority.outages = outages
    job = stamp(frozen.versions.get())
    assert (authority.outages, frozen.timestamps.count()) == (0, stored)
    assert ("did not answer (HTTP 503)" in " ".join(job.errors)) == (not stored)


def test_a_token_from_someone_else_is_not_kept(authority, stamp, settings, frozen, tmp_path):
    settings.TIMESTAMP_CERTIFICATE = str(make_certificates(tmp_path))
    assert "does not vouch for this timestamp" in stamp(frozen.versions.get()).errors[0]
    assert not frozen.timestamps.exists()


def test_a_token_with_an_intermediate_certificate_is_kept(authority, stamp, frozen):
    assert not stamp(frozen.versions.get()).errors
    assert frozen.timestamps.count() == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("digests = sha256", "digests = sha512"), "refused to give a timestamp: 'Message digest"),
        (("certs = middle.pem", ""), "timestamp: unable to get local issuer certificate"),
    ],
)
def test_a_failure_gives_its_cause(authority, stamp, frozen, change, cause):
    replace(authority.folder / "tsa.cnf", *change)
    assert cause in stamp(frozen.versions.get()).errors[0]


def test_a_web_page_is_not_blamed_on_the_certificate(authority, stamp, frozen):
    authority.page = b"<html>Welcome</html>"
    assert "no RFC 3161 timestamp" in stamp(frozen.versions.get()).errors[0]


def test_a_fresh_timestamp_does_not_verify_a_rewritten_bundle(authority, published, tmp_path):
    bag = unpack(published.bundle.path, tmp_path / "bag")
    rewrite_ledger(bag, independently_approved=True)
    imprint = sha256(verify(bag).fingerprint.encode()).hexdigest()
    (authority.folder / "tsa.cnf").write_text(CONFIGURATION.replace("certs = middle.pem", ""))
    openssl(authority.folder, f"ts -query -digest {imprint} -sha256 -cert -out query.tsq")
    openssl(authority.folder, "ts -reply -config tsa.cnf -queryfile query.tsq -out new.tsr")
    # This authority sends no intermediate, so the file of certificates holds it.
    chain = tmp_path / "chain.pem"
    chain.write_text(
        authority.certificate.read_text() + (authority.folder / "middle.pem").read_text()
    )
    said = run_verify(
        bag, "--certificate", chain, "--timestamp", authority.folder / "new.tsr"
    ).output
    assert "verified" not in said.lower()
    assert "This bundle existed by" in said


def test_a_damaged_token_never_gives_another_time(authority, stamp, frozen):
    design = frozen.versions.get()
    stamp(design)
    stored, trusted = frozen.timestamps.get(), read_certificates(authority.certificate)
    times = set()
    for place in range(len(stored.token)):
        damaged = bytearray(stored.token)
        damaged[place] ^= 1
        with suppress(BadInput):
            times.add(stamped_at("token", bytes(damaged), [design.digest], trusted)[1])
    assert times <= {stored.at}


def test_a_token_is_as_public_as_its_design(client, api, run_jobs, authority, frozen, lead):
    endpoint, public = f"/api/v1/audits/{frozen.slug}/timestamps/", f"/cards/{frozen.slug}/"
    assert api(make_member(frozen, Role.VIEWER)).post(endpoint, {"design": 1}).status_code == 403
    assert api(lead).post(endpoint, {}).status_code == 400
    for _ in range(2):
        assert api(lead).post(endpoint, {"design": 1}).status_code == 202
    run_jobs()
    (listed,) = api(lead).get(endpoint).json()["results"]
    token = api(lead).get(f"{endpoint}{listed['id']}/token/").getvalue()
    assert client.get(f"{public}design-v1.tsr").status_code == 404
    show_registration(frozen, public=True, actor=lead)
    assert client.get(f"{public}design-v1.tsr").getvalue() == token
