"""Whether what the site relies on answers."""

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from kombu.exceptions import OperationalError

from geo1000.celery import app
from geo1000.installation import Unusable


def require_broker() -> None:
    if not settings.REDIS_URL:
        return
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise Unusable(
            f"Cannot reach Redis. Check REDIS_URL, and that its server runs.\n{error}"
        ) from None


def require_storage() -> None:
    if isinstance(default_storage, FileSystemStorage):
        return
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        default_storage.listdir("")
    except (BotoCoreError, ClientError) as error:
        raise Unusable(
            f"Cannot list the bucket. Check GEO1000_S3_BUCKET, its address and its keys.\n{error}"
        ) from None
