"""Where the dashboard is reached, and how people sign in to it."""

import ipaddress
import re
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Provider:
    """An OpenID Connect provider, and which of its people get each role."""

    issuer: str
    client_id: str
    secret: str = field(repr=False)
    viewers: tuple[str, ...] = ()
    analysts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.issuer and self.client_id and self.secret and (self.viewers or self.analysts)):
            raise EvenhandError(
                f"OpenID Connect needs {option('oidc_issuer')}, {option('oidc_client_id')}, the secret in EVENHAND_OIDC_SECRET,"
                f" and {option('oidc_viewers')} or {option('oidc_analysts')}."
            )
        if not re.match(r"https://|http://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?(/|$)", self.issuer):
            raise EvenhandError(f"{option('oidc_issuer', self.issuer)}: give an https address.")
        for rule in (*self.viewers, *self.analysts):
            if not re.fullmatch(r"\*|(group|sub):.+|[^@*\s]*@[^@*\s]+", rule):
                raise EvenhandError(
                    f'"{rule}" names nobody. Give an email address, @domain, group:NAME, sub:ID, or * for'
                    " all."
                )


@dataclass(frozen=True)
class Site:
    host: str = "127.0.0.1"
    public_url: str | None = None
    proxy: str = "127.0.0.1"  # whose X-Forwarded-For is believed, given a public address
    provider: Provider | None = None

    def __post_init__(self) -> None:
        if self.public_url and not re.fullmatch(
            r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/[\w~-][\w.~-]*)*/?", self.public_url, re.ASCII
        ):
            raise EvenhandError(
                f"{option('public_url', self.public_url)}: give the address that people type, like"
                " https://example.org/evenhand/"
            )

    @property
    def shared(self) -> bool:
        """Whether other machines can reach it."""
        return bool(self.public_url) or not is_loopback(self.host)

    @property
    def prefix(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")

    @property
    def secure(self) -> bool:
        return (self.public_url or "").startswith("https:")

    @property
    def origin(self) -> str | None:
        """As a browser writes it."""
        if not self.public_url:
            return None
        parts = urlsplit(self.public_url.lower())
        return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if self.secure else ':80')}"

    def answers_to(self, host_header: str) -> bool:
        """Another site could point its own name at this address, and read the audits. It cannot be an IP."""
        if not (parts := re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(:[0-9]+)?", host_header.lower())):
            return False
        name = parts[1] or parts[2]
        own = ["localhost", self.host.lower(), urlsplit(self.public_url or "").hostname]
        try:
            return name in [*own, *[socket.gethostname().lower()] * self.shared] or bool(
                ipaddress.ip_address(name)
            )
        except ValueError:
            return False
