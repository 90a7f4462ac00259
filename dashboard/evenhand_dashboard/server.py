"""Serves the dashboard with waitress."""

import logging
import socket
import threading
from contextlib import suppress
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
        threading.Thread(target=_import_slow_libraries, daemon=True).start()
        self.waitress.run()


def _import_slow_libraries() -> None:
    """Spares the first reader the wait."""
    import_module("pandas")
    import_module("scipy.stats")


def listen(store: Store, workshop: Workshop, site: Site, port: int | None) -> Server:
    """Returns a server that holds its port, and is ready to run. With no `port`, it takes a free one."""
    store.latest()  # a warehouse that cannot be read is refused now, not on the first page
    _require_sign_in_if_shared(store, site)
    host = "127.0.0.1" if site.host == "localhost" else site.host
    listener = _bind(host, port)
    proxy_settings = {}
    if site.public_url:
        proxy_settings = {"trusted_proxy": site.proxy, "trusted_proxy_headers": "x-forwarded-for"}
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's panels always queue briefly
    server = waitress.create_server(
        create_app(store, workshop, site).server,
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,  # a browser opens six
        url_prefix=site.prefix,
        max_request_body_size=LARGEST_UPLOAD + 1,
        **proxy_settings,
    )
    return Server(f"{_origin_of(listener)}{site.prefix}/", server)


def _require_sign_in_if_shared(store: Store, site: Site) -> None:
    if not site.shared or site.provider or store.accounts.all():
        return
    cause = option("host", site.host)
    if site.public_url:
        cause = option("public_url", site.public_url)
    raise EvenhandError(
        f"{cause}: without sign-in the dashboard serves this machine only. Add an account with `evenhand"
        f" user add NAME {option('role', 'analyst')}`, or give {option('oidc_issuer')}."
    )


def _bind(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
        port = 0  # the system chooses one
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise EvenhandError(
            f"Port {port} on {host} cannot be used ({error}). Choose another with {option('port')} or"
            f" {option('host')}."
        ) from error


def _origin_of(listener: socket.socket) -> str:
    ip, port = listener.getsockname()[:2]
    if listener.family == socket.AF_INET6:
        return f"http://[{ip}]:{port}"
    return f"http://{ip}:{port}"
