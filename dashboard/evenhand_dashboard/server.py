"""Serves the dashboard with waitress, on this machine only."""

import ipaddress
import logging
import socket
import threading
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import waitress

from evenhand_dashboard.app import create_app
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.folder import Store

USUAL_PORT = 8050


@dataclass(frozen=True)
class Server:
    address: str
    waitress: Any

    def run(self) -> None:
        # Slow imports, which the first reader would otherwise wait for.
        threading.Thread(
            target=lambda: [import_module(m) for m in ("pandas", "scipy.stats")], daemon=True
        ).start()
        self.waitress.run()


def listen(store: Store, host: str, port: int | None) -> Server:
    ip = _loopback(host)
    store.latest()  # a warehouse that cannot be read is refused now, not on the first page
    family = socket.AF_INET6 if ":" in ip else socket.AF_INET
    for candidate in (USUAL_PORT, 0) if port is None else (port,):
        try:
            listener = socket.create_server((ip, candidate), family=family)
            break
        except (OSError, OverflowError) as error:
            if port is not None or not candidate:
                raise EvenhandError(
                    f"Port {candidate} on {host} cannot be used ({error}). Choose another with --port."
                ) from error
    name = f"[{ip}]" if ":" in ip else ip
    app = create_app(store)
    # Another site could otherwise point its own name at this address, and read the audits.
    app.server.config["TRUSTED_HOSTS"] = ["localhost", "127.0.0.1", "[::1]", name]
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's panels always queue briefly
    server = waitress.create_server(app.server, sockets=[listener], threads=6)
    return Server(f"http://{name}:{listener.getsockname()[1]}/", server)


def _loopback(host: str) -> str:
    try:
        if host == "localhost" or ipaddress.ip_address(host).is_loopback:
            return "127.0.0.1" if host == "localhost" else host
    except ValueError:
        pass
    raise EvenhandError(
        f"--host {host}: the dashboard has no sign-in, so it serves this machine only. Use 127.0.0.1, and"
        f" reach it from elsewhere through an SSH tunnel."
    )
