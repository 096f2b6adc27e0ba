"""Requests a minute, counted in each process's memory: no write, and no need of Redis."""

from time import time

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

MINUTE = 60

counts = LocMemCache("api requests", {"TIMEOUT": 2 * MINUTE, "OPTIONS": {"MAX_ENTRIES": 20_000}})


class PerMinute(BaseThrottle):
    """By account, whichever token it uses, and otherwise by address."""

    def allow_request(self, request: Request, view: object) -> bool:
        if request.user.is_authenticated:
            caller, most = f"user:{request.user.pk}", settings.API_RATE
        else:
            caller, most = f"address:{hash(self.get_ident(request))}", settings.API_ANONYMOUS_RATE
        key = f"{caller}:{time() // MINUTE}"
        count: int = 1 if counts.add(key, 1) else counts.incr(key)
        return count <= most

    def wait(self) -> float:
        return MINUTE - time() % MINUTE
