"""Serves the dashboard with waitress."""

import logging
import socket
import threading
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import waitress

from evenhand_dashboard.app import create_app
from evenhand_dashboard.auth.site import Site
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import LARGEST_UPLOAD

USUAL_PORT = 8050
THREADS = 10  # queries and previews may hold two each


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


def listen(store: Store, workshop: Workshop, site: Site, port: int | None) -> Server:
    store.latest()  # a warehouse that cannot be read is refused now, not on the first page
    if site.shared and not (site.provider or store.accounts.all()):
        flag = option("public_url", site.public_url) if site.public_url else option("host", site.host)
        raise EvenhandError(
            f"{flag}: without sign-in the dashboard serves this machine only. Add an account with `evenhand"
            f" user add NAME {option('role')} analyst`, or give {option('oidc_issuer')}."
        )
    listener = _bind("127.0.0.1" if site.host == "localhost" else site.host, port)
    ip, port = listener.getsockname()[:2]
    proxy = (
        {"trusted_proxy": site.proxy, "trusted_proxy_headers": "x-forwarded-for"} if site.public_url else {}
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's panels always queue briefly
    server = waitress.create_server(
        create_app(store, workshop, site).server,
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,  # a browser opens six
        url_prefix=site.prefix,
        max_request_body_size=LARGEST_UPLOAD + 1,
        **proxy,
    )
    return Server(f"http://{f'[{ip}]' if ':' in ip else ip}:{port}{site.prefix}/", server)


def _bind(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, OverflowError) as error:
        if port is None:
            return _bind(host, 0)
        raise EvenhandError(
            f"Port {port} on {host} cannot be used ({error}). Choose another with {option('port')} or {option('host')}."
        ) from error
