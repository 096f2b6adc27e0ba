"""Redraw docs/images/ from a new demo. Needs the dev requirements, and chromium on PATH."""

import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH = 1100
PATIENCE_MS = 120_000


@contextmanager
def demo_site() -> Iterator[str]:
    """Gives what the site printed as it started."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "geo1000", "serve", "--demo", f"--port={port}"]
    with TemporaryDirectory() as folder:
        # None of the caller's settings, which could name a real database.
        settings = {"PATH": os.environ["PATH"], "GEO1000_DATA_DIR": folder}
        with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as site:  # noqa: S603
            try:
                yield "".join(takewhile(lambda line: "first account" not in line, site.stdout))
            finally:
                site.terminate()


def link_after(words: str, printed: str) -> str:
    return re.findall(rf"{words}\s+(http\S+)", printed)[0]


def save(page: Page, name: str, height: int, width: int = WIDTH) -> None:
    page.set_viewport_size({"width": width, "height": height})
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        IMAGES / f"{name}.png", optimize=True
    )


def main() -> None:
    with demo_site() as printed, sync_playwright() as playwright:
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(link_after("public card:", printed))
        save(page, "card", 710)
        page.goto(link_after("first judge", printed))
        page.locator("main button").click()
        page.get_by_role("button", name="Start rating").click()
        page.locator("#answer").wait_for()
        save(page, "judging", 760)
        page.context.clear_cookies()
        page.goto(link_after("Demo viewer", printed))
        page.locator("main button").click()
        page.get_by_role("link", name="and a rival, monthly").click()
        page.locator(".heat-map").wait_for()
        save(page, "overview", 1030, width=1280)


if __name__ == "__main__":
    main()
