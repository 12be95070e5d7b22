"""Starting the app, and saying where it is."""

import ipaddress
import os
import socket
from collections.abc import Callable
from pathlib import Path

from bpnn.errors import InputError
from bpnn.ui.serve.adapters import network_addresses

EVERYWHERE = ("0.0.0.0", "::", "")


def app_folder() -> Path:
    """A wheel carries the app inside the package; in a clone it sits beside it."""
    package = Path(__file__).parents[2]
    return package / "app" if (package / "app").is_dir() else package.parent


def is_private_to_this_computer(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback or host in EVERYWHERE
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def room_hosts(host: str) -> list[str]:
    """The addresses at which other computers reach a server that listens on `host`, the likeliest first."""
    if host not in EVERYWHERE:
        return [] if is_private_to_this_computer(host) else [host]
    return network_addresses()


def url(host: str, port: int, path: str = "") -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{path.strip('/')}".removesuffix("/")


def own_url(host: str, port: int, path: str = "") -> str:
    return url("localhost" if host in EVERYWHERE else host, port, path)


def greeting(host: str, port: int, path: str = "") -> str:
    lines = [f"bpnn is at {own_url(host, port, path)}  (Ctrl-C stops it)"]
    lines += [f"Students open {url(address, port, path)}" for address in room_hosts(host)]
    if len(lines) == 1:
        lines.append(
            "This computer is on no network, so students cannot reach it."
            if host in EVERYWHERE
            else "Only this computer can reach it. To serve a room, add --host 0.0.0.0"
        )
    return "\n".join(lines)


def serve(host: str, port: int, browser: bool, announce: Callable[[str], None]) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --host or --port."
        ) from None
    announce(greeting(host, port, os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "")))
    from streamlit.web import cli  # slow to import, and only this command needs it

    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": not browser,
        "logger.hideWelcomeMessage": True,
    }
    if host in EVERYWHERE:
        options["browser.serverAddress"] = "localhost"
    cli.main(["run", str(app_folder() / "streamlit_app.py"), *(f"--{name}={value}" for name, value in options.items())])
