"""Gunicorn's worker and settings, for `geo1000 serve --workers N`."""

import socket
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from selectors import EVENT_READ
from typing import Any

from gunicorn.workers.gthread import TConn, ThreadWorker

from geo1000.operations import logs
from geo1000.operations.connections import READS, allow_connections


class ReadersAndWriters:
    def __init__(self, count: int) -> None:
        self.readers, self.writers = ThreadPoolExecutor(count), ThreadPoolExecutor(count)

    def submit(self, handle: Any, connection: TConn) -> Future[Any]:
        method = (_arrived(connection) or b"").partition(b" ")[0].decode("latin-1")
        return (self.readers if method in READS else self.writers).submit(handle, connection)

    def shutdown(self, wait: bool) -> None:
        self.readers.shutdown(wait)
        self.writers.shutdown(wait)


class Worker(ThreadWorker):  # type: ignore[misc]
    def get_thread_pool(self) -> ReadersAndWriters:
        return ReadersAndWriters(self.cfg.threads)

    def enqueue_req(self, conn: TConn) -> None:
        """Gunicorn would give a new connection that says nothing a thread, for five seconds."""
        if conn.initialized or _arrived(conn) is not None:
            super().enqueue_req(conn)
            return
        conn.set_timeout()
        self.keepalived_conns.append(conn)
        self.poller.register(conn.sock, EVENT_READ, partial(self.on_client_socket_readable, conn))


def _arrived(connection: TConn) -> bytes | None:
    """A request's first bytes, left unread. Empty if the client has gone, None if it is silent."""
    try:
        start: bytes = connection.sock.recv(8, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except BlockingIOError:
        return None
    except OSError:
        return b""
    return start


wsgi_app = "geo1000.wsgi:application"
worker_class = Worker
threads = 4
worker_connections = allow_connections()
# A worker is replaced when it is silent this long. A long request does not make it silent.
timeout = 120
# Longer than a proxy keeps an idle connection, so that the site never closes one in use.
keepalive = 130
control_socket_disable = True
logconfig_dict = logs.CONFIGURATION
# GEO1000_PROXIES alone decides which forwarded headers count.
forwarded_allow_ips = ""
