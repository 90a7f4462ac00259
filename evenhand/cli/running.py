"""Commands that run the dashboard."""

import os
import sys
import webbrowser
from typing import Annotated

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import say, showing_progress
from evenhand.cli.flags import flag
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.shapes import split_at_commas


def demo(
    real: Annotated[bool, flag("--real", None, "Add the public data sets, where they can be had.")] = False,
    no_serve: Annotated[bool, flag("--no-serve", None, "Build the audits and stop.")] = False,
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
    warehouse: flags.Folder = None,
) -> None:
    """Build audits of generated data, and open the dashboard."""
    from evenhand._api.demo import build_demo

    opened = evenhand.open(warehouse)
    with showing_progress():
        build_demo(opened, real=real)
    say(f"The demo is in {opened.folder}.")
    if not no_serve:
        serve(port=port, no_browser=no_browser, warehouse=warehouse)


def serve(
    host: Annotated[
        str, flag("--host", "H", "The address to listen on. Any but loopback needs sign-in.")
    ] = "127.0.0.1",
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
    public_url: Annotated[
        str | None, flag("--public-url", "URL", "The address that people type, behind a reverse proxy.")
    ] = None,
    proxy: Annotated[str, flag("--proxy", "IP", "Where that proxy connects from.")] = "127.0.0.1",
    oidc_issuer: Annotated[
        str, flag("--oidc-issuer", "URL", "Sign in through this OpenID Connect provider.")
    ] = "",
    oidc_client_id: Annotated[
        str, flag("--oidc-client-id", "ID", "Its secret goes in EVENHAND_OIDC_SECRET.")
    ] = "",
    oidc_viewers: Annotated[
        list[str] | None, flag("--oidc-viewers", "A,B", "Email addresses, @domain, group:NAME, sub:ID or *.")
    ] = None,
    oidc_analysts: Annotated[
        list[str] | None, flag("--oidc-analysts", "A,B", "Likewise, for analysts.")
    ] = None,
    oidc_scopes: Annotated[
        list[str] | None, flag("--oidc-scopes", "A,B", "Scopes to ask for beside openid, email and profile.")
    ] = None,
    oidc_groups_claim: Annotated[
        str, flag("--oidc-groups-claim", "NAME", "The claim that group:NAME reads, such as roles.")
    ] = "",
    warehouse: flags.Folder = None,
) -> None:
    """Serve the dashboard, and run the jobs that are started in it."""
    from evenhand._jobs.supervisor import supervising
    from evenhand._jobs.workshop import Workshop
    from evenhand_dashboard.auth.site import Provider, Site
    from evenhand_dashboard.server import listen
    from evenhand_pipeline import extras

    store = evenhand.open(warehouse)._store
    provider = None
    secret = os.environ.pop("EVENHAND_OIDC_SECRET", "")  # no job inherits it
    if oidc_issuer or oidc_client_id or oidc_viewers or oidc_analysts or oidc_scopes or oidc_groups_claim:
        extras.require("oidc", option("oidc_issuer"))
        provider = Provider(
            issuer=oidc_issuer,
            client_id=oidc_client_id,
            secret=secret,
            viewers=_listed(oidc_viewers),
            analysts=_listed(oidc_analysts),
            scopes=tuple(" ".join(_listed(oidc_scopes)).split()),  # providers write them with spaces
            groups_claim=oidc_groups_claim or Provider.groups_claim,
        )
    site = Site(host, public_url, proxy, provider)
    server = listen(store, Workshop(store), site, port)
    if site.shared and not site.secure:
        say("Warning: passwords and data cross the network unencrypted. Put an https proxy in front.")
    with supervising(store):
        print(f"evenhand is at {server.address} (Ctrl-C stops it)", flush=True)
        if not (no_browser or site.shared) and sys.stdout.isatty() and _has_desktop():
            webbrowser.open(server.address)
        server.run()


def _listed(values: list[str] | None) -> tuple[str, ...]:
    """Returns the values of a flag that may be repeated, and may hold several."""
    return tuple(split_at_commas(",".join(values or ())))


def _has_desktop() -> bool:
    # Without one, a text browser would take over the terminal before the server has started.
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
