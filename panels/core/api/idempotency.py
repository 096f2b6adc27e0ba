"""`Idempotency-Key`: a POST takes effect once, however often it is sent.

The key's row commits together with the work, so no crash can leave one without the other. The
reply is encrypted under the key and the request, of which only keyed digests are stored.
"""

import json
from collections.abc import Callable
from datetime import timedelta
from hashlib import file_digest, sha256
from http import HTTPStatus
from typing import Any

from cryptography.fernet import Fernet
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from panels.core.keys import cipher_for
from panels.core.models import KeptReply, User

HEADER = "Idempotency-Key"
REPLAYED = "Idempotent-Replayed"
LINK_HEADER = "Link-Key"
LONGEST = 255
KEPT_FOR = timedelta(hours=24)


class KeyReused(APIException):
    status_code = HTTPStatus.UNPROCESSABLE_ENTITY


class ReplyErased(APIException):
    status_code = HTTPStatus.GONE


def once(
    view: APIView, handler: Callable[..., Response], request: Request, /, **kwargs: Any
) -> Response:
    key = request.headers[HEADER]
    if not 0 < len(key) <= LONGEST:
        raise ParseError(_("An idempotency key has 1 to %(most)s characters.") % {"most": LONGEST})
    owned_key = [request.user.pk or request.headers.get(LINK_HEADER), key]
    whole = [*owned_key, _fingerprint(request)]
    claim = KeptReply(
        key=_derive("key", owned_key).hex(),
        request=_derive("request", whole).hex(),
        actor_id=request.user.pk,
    )
    cipher = cipher_for("idempotency reply", json.dumps(whole))
    with transaction.atomic():
        try:
            # Of two requests at once, the second waits here until the first has ended.
            with transaction.atomic():
                claim.save(force_insert=True)
        except IntegrityError:
            return _replay(claim, cipher)
        try:
            response = handler(request, **kwargs)
        except Exception as error:  # noqa: BLE001
            # It raises again what is no refusal. What an action keeps of a refusal still commits.
            response = view.handle_exception(error)
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            claim.delete()
            return response
        reply = json.dumps([response.status_code, response.data], cls=JSONEncoder)
        claim.sealed = cipher.encrypt(reply.encode()).decode()
        claim.save(update_fields=["sealed"])
    return response


def erase_replies(users: QuerySet[User]) -> None:
    """Any of them may quote what is being erased. The keys stay, so nothing is done twice."""
    KeptReply.objects.filter(actor__in=users).update(sealed="")


def discard_expired() -> None:
    KeptReply.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()


def _replay(claim: KeptReply, cipher: Fernet) -> Response:
    first = KeptReply.objects.get(key=claim.key)
    if first.request != claim.request:
        raise KeyReused(_("This idempotency key was used for another request."))
    if not first.sealed:
        raise ReplyErased(_("This request succeeded earlier. An erasure has removed its reply."))
    status, data = json.loads(cipher.decrypt(first.sealed))
    return Response(data, status, headers={REPLAYED: "true"})


def _fingerprint(request: Request) -> str:
    """Of the values, since a client picks another multipart boundary each time."""
    body = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    text = json.dumps([request.get_full_path(), body], sort_keys=True, default=_describe)
    return sha256(text.encode()).hexdigest()


def _describe(file: "UploadedFile[bytes]") -> list[str | None]:
    digest = file_digest(file.file, "sha256").hexdigest()  # type: ignore[call-overload]
    file.seek(0)
    return [file.name, digest]


def _derive(purpose: str, parts: list[Any]) -> bytes:
    return salted_hmac(f"idempotency {purpose}", json.dumps(parts), algorithm="sha256").digest()
