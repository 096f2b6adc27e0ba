"""RFC 3161 tokens. What they sign is a digest or a fingerprint, as 64 characters of text."""

from datetime import datetime
from pathlib import Path

from cryptography import x509
from rfc3161_client import VerificationError, VerifierBuilder, decode_timestamp_response

from panels.method.faults import BadInput, Fault
from panels.method.source import damage_reported
from panels.method.vocabulary import N_

TOKEN_BYTES = 100_000

Certificates = list[x509.Certificate]


def read_certificates(path: Path) -> Certificates:
    with damage_reported(str(path)):
        content = path.read_bytes()
    try:
        return x509.load_pem_x509_certificates(content)
    except ValueError:
        remedy = N_("Give the timestamp authority's root certificate as a PEM file.")
        raise BadInput(Fault(str(path), remedy)) from None


def read_token(path: Path) -> bytes:
    with damage_reported(str(path)), path.open("rb") as file:
        return file.read(TOKEN_BYTES)


def stamped_at(
    token: bytes, subject: str, authority: Certificates, nonce: int | None = None
) -> datetime | None:
    """The token's time, if this authority signed it for this subject."""
    try:
        response = decode_timestamp_response(token)
        verifier = VerifierBuilder(roots=authority, nonce=nonce).build()
        verifier.verify_message(response, subject.encode())
    except (ValueError, VerificationError):
        return None
    return response.tst_info.gen_time
