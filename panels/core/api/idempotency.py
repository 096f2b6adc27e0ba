"""A POST takes effect once, however often it is sent.

An endpoint knows a repeat by its `Idempotency-Key`, and a page (`act_once`) by its token.
The reply is encrypted under the key and the request, of which only keyed digests are stored.
"""

import json
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from http import HTTPStatus
from typing import Any

from cryptography.fernet import Fernet
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from panels.core.keys import cipher_for
from panels.core.models import KeptReply, User
from panels.method.digests import digest_of_stream

HEADER = "Idempotency-Key"
REPLAYED = "Idempotent-Replayed"
LINK_HEADER = "Link-Key"
LONGEST = 255
KEPT_FOR = timedelta(hours=24)
UNDER_WAY = "under way"  # in place of a reply


class KeyReused(APIException):
    status_code = HTTPStatus.UNPROCESSABLE_ENTITY


class ReplyErased(APIException):
    status_code = HTTPStatus.GONE


class Claim:
    """The right to carry a request out, which only the first to send its key gets."""

    def __init__(self, key: list[Any], request: str, actor_id: int | None) -> None:
        whole = [*key, request]
        self.row = KeptReply(
            key=_derive("key", key).hex(),
            request=_derive("request", whole).hex(),
            sealed=UNDER_WAY,
            actor_id=actor_id,
        )
        self.stored = KeptReply.objects.filter(key=self.row.key)
        self._cipher: Fernet = cipher_for("idempotency reply", json.dumps(whole))

    def take(self) -> bool:
        try:
            with transaction.atomic():
                self.row.save(force_insert=True)
        except IntegrityError:
            return False
        return True

    def give_up(self) -> None:
        self.stored.delete()

    def keep(self, reply: Any) -> None:
        text = json.dumps(reply, cls=JSONEncoder)
        self.stored.update(sealed=self._cipher.encrypt(text.encode()).decode())

    def reply_in(self, first: KeptReply) -> Any:
        return json.loads(self._cipher.decrypt(first.sealed))


def once(
    view: APIView, handler: Callable[..., Response], request: Request, /, **kwargs: Any
) -> Response:
    """The claim commits together with the work, so no crash can leave one without the other."""
    key = request.headers[HEADER]
    if not 0 < len(key) <= LONGEST:
        raise ParseError(_("An idempotency key has 1 to %(most)s characters.") % {"most": LONGEST})
    owner = request.user.pk or request.headers.get(LINK_HEADER)
    claim = Claim([owner, key], fingerprint(request.get_full_path(), request.data), request.user.pk)
    with transaction.atomic():
        # Of two requests at once, the second waits here until the first has ended.
        if not claim.take():
            return _replay(claim)
        try:
            response = handler(request, **kwargs)
        except Exception as error:  # noqa: BLE001
            # It raises again what is no refusal. What an action keeps of a refusal still commits.
            response = view.handle_exception(error)
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            claim.give_up()
        else:
            claim.keep([response.status_code, response.data])
    return response


def erase_replies(users: QuerySet[User]) -> None:
    """Any of them may quote what is being erased. The keys stay, so nothing is done twice."""
    KeptReply.objects.filter(actor__in=users).exclude(sealed=UNDER_WAY).update(sealed="")


def discard_expired() -> None:
    KeptReply.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()


def fingerprint(address: str, *bodies: Any) -> str:
    """Of the values, since a client picks another multipart boundary each time."""
    values = [dict(body.lists()) if isinstance(body, MultiValueDict) else body for body in bodies]
    text = json.dumps([address, *values], sort_keys=True, default=_describe)
    return sha256(text.encode()).hexdigest()


def _replay(claim: Claim) -> Response:
    first = claim.stored.get()
    if first.request != claim.row.request:
        raise KeyReused(_("This idempotency key was used for another request."))
    if not first.sealed:
        raise ReplyErased(_("This request succeeded earlier. An erasure has removed its reply."))
    status, data = claim.reply_in(first)
    return Response(data, status, headers={REPLAYED: "true"})


def _describe(file: "UploadedFile[bytes]") -> list[str | None]:
    return [file.name, digest_of_stream(file.file)]


def _derive(purpose: str, parts: list[Any]) -> bytes:
    return salted_hmac(f"idempotency {purpose}", json.dumps(parts), algorithm="sha256").digest()
