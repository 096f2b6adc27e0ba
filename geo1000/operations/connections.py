"""What both web servers share: how many connections they take, and which requests only read.

Reads and writes have threads of their own, so that writes which wait never use up the readers'.
"""

import sys

READS = ("GET", "HEAD")
MOST_CONNECTIONS = 4000
# A connection may hold a buffered upload or a download open beside its socket.
FILES_A_CONNECTION = 2
# There, select() takes 512 sockets.
MOST_ON_WINDOWS = 500


def allow_connections() -> int:
    """Raise the process's limit on open files, often 1,024, and say how many connections fit."""
    if sys.platform == "win32":
        return MOST_ON_WINDOWS
    import resource

    wanted = MOST_CONNECTIONS * FILES_A_CONNECTION
    soft, hard = (
        wanted if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    allowed = min(wanted, hard)
    if soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed // FILES_A_CONNECTION
