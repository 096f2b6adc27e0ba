"""`geo1000 serve`"""

import os
import socket
import sys
from importlib.util import find_spec

import click
from django.conf import settings

from geo1000.errors import Unusable
from geo1000.installation import open_site


@click.command("serve")
@click.option("--demo", is_flag=True, help="Add two synthetic audits, and print links into them.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option(
    "--workers",
    default=1,
    show_default=True,
    type=click.IntRange(1, 256),
    envvar="GEO1000_WORKERS",
    help="Web processes. Give one for each core.",
)
def command(demo: bool, host: str, port: int, workers: int) -> None:
    """Migrate the database, then run the site and, without Redis, its worker."""
    if workers > 1 and not find_spec("gunicorn"):
        raise Unusable("Several workers need Gunicorn, which does not run on Windows.")
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    os.environ["GEO1000_URL"] = os.environ.get("GEO1000_URL") or f"http://{address}"
    open_site()
    from django.db import connection

    from geo1000.operations import services
    from panels.core.accounts.links import setup_link

    if fault := services.broker_fault():
        click.echo(fault, err=True)
    services.require_storage()
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise Unusable(f"Cannot listen on {address}: {error}") from None
    if demo:
        from geo1000.demo.serving import offer_demo

        offer_demo()
    click.echo(f"GEO-1000 is at {settings.SITE_URL}/")
    if settings.SECURE_SSL_REDIRECT and not settings.PROXIES:
        click.echo("Set GEO1000_PROXIES, or all visitors count as your proxy’s address.", err=True)
    if link := setup_link():
        click.echo(f"Create the first account with this private link. It works once:\n  {link}")
    connection.close()
    if workers == 1:
        _serve_here(listener)
    else:
        _become_gunicorn(listener, workers)


def _serve_here(listener: socket.socket) -> None:
    from geo1000.operations import waitress
    from geo1000.wsgi import application

    waitress.serve(application, listener)


def _become_gunicorn(listener: socket.socket, workers: int) -> None:
    """A new program in this process, so that workers are not forked from one that has threads."""
    listener.set_inheritable(True)
    options = [f"--bind=fd://{listener.fileno()}", f"--workers={workers}"]
    gunicorn = [
        sys.executable,
        "-P",
        "-m",
        "gunicorn",
        "--config=python:geo1000.operations.gunicorn",
    ]
    os.execv(sys.executable, [*gunicorn, *options])  # noqa: S606
