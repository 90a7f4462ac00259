"""Where the dashboard is reached, and how people sign in to it."""

import ipaddress
import re
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

SECURE_OR_LOCAL_URL = re.compile(r"https://|http://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?(/|$)")
PUBLIC_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/[\w~-][\w.~-]*)*/?", re.ASCII)
HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(:[0-9]+)?")
# Everyone, a group, a subject, an email address or a domain.
ROLE_RULE = re.compile(r"\*|(group|sub):.+|[^@*\s]*@[^@*\s]+")
USUAL_SCOPES = ("openid", "email", "profile")
GOOGLE_ISSUER = "https://accounts.google.com"
# Entra ID's addresses for every tenant at once. Anyone can make a tenant, and give its people any claims.
ANY_TENANT = re.compile(r"https://login\.microsoftonline\.\w+/(common|organizations)(/|$)", re.I)


def is_about_email(rule: str) -> bool:
    """Returns whether a rule is an address or a domain. A group's name may hold an @ too."""
    return rule != "*" and not rule.startswith(("group:", "sub:"))


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    if _is_ip_address(host):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@dataclass(frozen=True)
class Provider:
    """An OpenID Connect provider, and which of its people get each role."""

    issuer: str
    client_id: str
    secret: str = field(repr=False)
    viewers: tuple[str, ...] = ()
    analysts: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()  # beside the usual ones
    groups_claim: str = "groups"

    def __post_init__(self) -> None:
        if not (self.issuer and self.client_id and self.secret and self.rules):
            raise EvenhandError(
                f"OpenID Connect needs {option('oidc_issuer')}, {option('oidc_client_id')}, the secret in"
                f" EVENHAND_OIDC_SECRET, and {option('oidc_viewers')} or {option('oidc_analysts')}."
            )
        if not SECURE_OR_LOCAL_URL.match(self.issuer):
            raise EvenhandError(f"{option('oidc_issuer', self.issuer)}: give an https address.")
        if ANY_TENANT.match(self.issuer):
            raise EvenhandError(
                f"{option('oidc_issuer', self.issuer)} stands for many organisations. Give your own tenant's"
                " ID, as in https://login.microsoftonline.com/TENANT_ID/v2.0"
            )
        for rule in self.rules:
            if not ROLE_RULE.fullmatch(rule):
                raise EvenhandError(
                    f'"{rule}" names nobody. Give an email address, @domain, group:NAME, sub:ID, or * for'
                    " all."
                )

    @property
    def rules(self) -> tuple[str, ...]:
        return (*self.viewers, *self.analysts)

    @property
    def scope(self) -> str:
        """All the scopes to ask for, as OAuth writes them."""
        return " ".join(dict.fromkeys([*USUAL_SCOPES, *self.scopes]))

    @property
    def is_google(self) -> bool:
        return self.issuer.rstrip("/") == GOOGLE_ISSUER


@dataclass(frozen=True)
class Site:
    """The address that the server listens on, and the one that people type."""

    host: str = "127.0.0.1"
    public_url: str | None = None
    proxy: str = "127.0.0.1"  # whose X-Forwarded-For is believed, given a public address
    provider: Provider | None = None

    def __post_init__(self) -> None:
        if self.public_url and not PUBLIC_URL.fullmatch(self.public_url):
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
        """The public address's scheme, host and port, as a browser writes them."""
        if not self.public_url:
            return None
        parts = urlsplit(self.public_url.lower())
        usual_port = ":443" if self.secure else ":80"
        return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"

    def answers_to(self, host_header: str) -> bool:
        """Returns whether a request's Host is this server.

        Another site could point its own name at this address, and read the audits. An IP is nobody's name.
        """
        host = HOST_HEADER.fullmatch(host_header.lower())
        if not host:
            return False
        name = host["ipv6"] or host["name"]
        own_names = ["localhost", self.host.lower(), urlsplit(self.public_url or "").hostname]
        if self.shared:
            own_names.append(socket.gethostname().lower())
        return name in own_names or _is_ip_address(name)
