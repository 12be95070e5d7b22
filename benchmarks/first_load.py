"""What a visit puts on the wire, and how long a phone on a slow network waits.

python -m benchmarks.first_load [PAGE…] [--folder ANOTHER_CHECKOUT]
"""

import time
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from tests.support.browser import FIRST_SIGHT, ROOT, Server, launch, settle
from tests.support.wire import Wire, load_whole

BITS_A_SECOND, ROUND_TRIP = 2e6, 0.1
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def visit(context, wire, name):
    """Megabytes in all and by WebSocket, and seconds until the page answers a touch and until it is whole."""
    page, began = context.new_page(), time.perf_counter()
    page.set_default_timeout(120_000)
    wire.reset()
    page.goto(f"{wire.url}/{name}".removesuffix("home"), wait_until="commit")
    settle(page)
    page.locator("button:visible, .panel input").first.wait_for()
    usable = time.perf_counter() - began
    page.locator(FIRST_SIGHT[name]).first.wait_for()
    load_whole(page, wire)
    figures = f"{wire.total / 1e6:.3f} MB ({wire.by_websocket / 1e6:.3f}) | {usable:.1f} s | {wire.last - began:.1f} s"
    page.close()
    return figures


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(FIRST_SIGHT)))
@click.option("--folder", default=ROOT, type=Path)
def main(names, folder):
    print("| Page | First visit (WebSocket) | Usable | Last byte | Second visit (WebSocket) | Usable | Last byte |")
    with sync_playwright() as playwright, Server(folder=folder) as server:
        browser = launch(playwright)
        for name in names or FIRST_SIGHT:
            with Wire(server.port, BITS_A_SECOND, ROUND_TRIP) as wire, browser.new_context(**PHONE) as context:
                print(f"| {name} | {visit(context, wire, name)} | {visit(context, wire, name)} |", flush=True)


if __name__ == "__main__":
    main()
