"""`geo1000 serve`"""

import os

import click
import waitress

from geo1000.installation import open_site

THREADS = 8


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def command(host: str, port: int) -> None:
    """Migrate the database, then run the site and its worker."""
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    url = os.environ.setdefault("GEO1000_URL", f"http://{address}")
    open_site()
    from geo1000.wsgi import application
    from panels.core.accounts.links import setup_link

    try:
        server = waitress.create_server(
            application, listen=address, threads=THREADS, url_scheme=url.partition(":")[0]
        )
    except (OSError, ValueError) as error:
        raise click.UsageError(f"Cannot listen on {address}: {error}") from error
    click.echo(f"GEO-1000 is at {url}/")
    if link := setup_link():
        click.echo(f"Create the first account with this private link. It works once:\n  {link}")
    server.run()
