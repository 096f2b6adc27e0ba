"""Serves answers of 600 characters, and prints its address, until it is stopped."""

import argparse

from tests.providers.server import ProviderServer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--delay", type=float, default=0.0, help="seconds before each reply")
parser.add_argument("--port", type=int, default=0)
with ProviderServer(**vars(parser.parse_args())) as server:
    server.text = lambda asked: f"Answer {len(server.received)}. {'It makes telescopes. ' * 30}"[
        :600
    ]
    print(server.url, flush=True)  # noqa: T201
    server.thread.join()
