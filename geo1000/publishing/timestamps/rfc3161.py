"""RFC 3161 tokens. What they sign is a digest or a fingerprint, as 64 characters of text."""

import re
from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256, sha384, sha512
from pathlib import Path

from asn1crypto import cms, core, tsp
from cryptography import x509
from rfc3161_client import VerificationError, VerifierBuilder, decode_timestamp_response

from panels.tables.faults import N_, BadInput, Fault, Phrase, quoted
from panels.tables.source import damage_reported

TOKEN_BYTES = 100_000

Certificates = list[x509.Certificate]


class Reply(core.Sequence):  # type: ignore[misc]
    """As `tsp.TimeStampResp`, which does not know that a refusal holds no token."""

    _fields = [
        ("status", tsp.PKIStatusInfo),
        ("time_stamp_token", cms.ContentInfo, {"optional": True}),
    ]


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
    name: str,
    token: bytes,
    subjects: Sequence[str],
    authority: Certificates,
    nonce: int | None = None,
) -> tuple[str, datetime]:
    """The subject that this authority signed, and when. Otherwise `BadInput` says why not."""
    try:
        response = decode_timestamp_response(_in_strict_order(name, token))
        info = response.tst_info
        imprint, at = info.message_imprint.message, info.gen_time
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise BadInput(
            Fault(name, N_("This is no RFC 3161 timestamp, or a damaged one."))
        ) from None
    subject = next((one for one in subjects if imprint in _imprints(one)), None)
    if subject is None or nonce not in (None, info.nonce):
        raise BadInput(Fault(name, N_("This timestamp was made for something else.")))
    try:
        VerifierBuilder(roots=authority).build().verify_message(response, subject.encode())
    except (ValueError, VerificationError) as error:
        problem = N_("The authority's certificate does not vouch for this timestamp: %(cause)s")
        raise BadInput(Fault(name, Phrase(problem, cause=_cause(error)))) from None
    return subject, at


def _in_strict_order(name: str, token: bytes) -> bytes:
    """Authorities list their certificates as a chain, and the verifier reads only a sorted set.

    No signature covers that list.
    """
    reply = Reply.load(token)
    if (status := reply["status"]["status"].native) != "granted":
        said = reply["status"]["status_string"].native or [status]
        problem = N_("The authority refused to give a timestamp: %(cause)s")
        raise BadInput(Fault(name, Phrase(problem, cause=quoted(" ".join(said)))))
    signed = reply["time_stamp_token"]["content"]
    if certificates := {one.dump(): one for one in signed["certificates"] or ()}:
        signed["certificates"] = [certificates[encoded] for encoded in sorted(certificates)]
    return bytes(reply.dump())


def _imprints(subject: str) -> list[bytes]:
    return [algorithm(subject.encode()).digest() for algorithm in (sha256, sha384, sha512)]


def _cause(error: Exception) -> str:
    """OpenSSL's own words, such as "certificate has expired", without its stack of errors."""
    said = re.findall(r'(?:reason: "|data: "Verify error: ?)([^"]+)', str(error))
    return said[-1] if said else str(error)
