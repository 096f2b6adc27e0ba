"""Whether what the site relies on answers."""

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from kombu.exceptions import OperationalError

from geo1000.celery import app
from geo1000.errors import Unusable


def broker_fault() -> str | None:
    """No reason to stay down: capture and judging need no broker."""
    if not settings.REDIS_URL:
        return None
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        return f"Cannot reach Redis, so jobs and figures wait. Check REDIS_URL.\n{error}"
    return None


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
