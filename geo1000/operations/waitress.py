"""Waitress, which serves the site when it is one process."""

from contextlib import suppress
from io import BytesIO
from socket import socket
from typing import IO, Any

from django.conf import settings
from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher

from geo1000.operations.connections import READS, allow_connections
from geo1000.operations.middleware import BODY_DROPPED
from panels.core import disk

THREADS = 8


def serve(application: Any, listener: socket) -> None:
    server = create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=allow_connections(),
        asyncore_use_poll=True,  # select() stops at 1,024 files
        recv_bytes=2**18,  # each read costs a pass over every connection
        clear_untrusted_proxy_headers=not settings.PROXIES,
        # The site's own, lower limits give a better message. This one bounds what is buffered.
        max_request_body_size=settings.MAX_UPLOAD_SIZE + 10**8,
    )
    server.channel_class = Channel
    server.task_dispatcher = ReadersAndWriters(server.task_dispatcher)
    server.run()


class ReadersAndWriters:
    def __init__(self, readers: ThreadedTaskDispatcher) -> None:
        self.readers, self.writers = readers, ThreadedTaskDispatcher()
        self.writers.set_thread_count(THREADS)

    def add_task(self, channel: HTTPChannel) -> None:
        method = getattr(channel.requests[0], "command", None)  # a malformed request has none
        (self.readers if method in READS else self.writers).add_task(channel)

    def shutdown(self) -> None:
        self.readers.shutdown()
        self.writers.shutdown()


class Body(OverflowableBuffer):  # type: ignore[misc]
    """A large body goes to a temporary file. Without room for it, it is heard out and dropped.

    Waitress would fill the disk and then hang up, which tells the sender nothing.
    """

    def __init__(self, request: HTTPRequestParser) -> None:
        super().__init__(request.adj.inbuf_overflow)
        self.headers = request.headers
        if request.content_length >= self.overflow and not disk.has_room(request.content_length):
            self.drop()

    def append(self, data: bytes) -> None:
        if BODY_DROPPED not in self.headers:
            try:
                super().append(data)
            except OSError:
                self.drop()

    def drop(self) -> None:
        self.headers[BODY_DROPPED] = "true"
        with suppress(OSError):  # closing tries to write once more
            self.close()
        self.buf = None

    def getfile(self) -> IO[bytes]:
        return BytesIO() if BODY_DROPPED in self.headers else super().getfile()


class Parser(HTTPRequestParser):  # type: ignore[misc]
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = Body(self)


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = Parser
