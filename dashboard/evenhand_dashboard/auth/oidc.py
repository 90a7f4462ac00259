"""Signing in through an OpenID Connect provider."""

import logging
import secrets
from collections.abc import Mapping
from typing import Any

import flask

from evenhand_dashboard.auth import sign_in
from evenhand_dashboard.auth.guard import Guard
from evenhand_dashboard.auth.sessions import Person
from evenhand_dashboard.auth.site import Provider
from evenhand_warehouse.store.accounts import ANALYST, VIEWER

logger = logging.getLogger("evenhand")

RETURN = "sign-in/oidc/done"


def person_of(provider: Provider, claims: Mapping[str, Any]) -> Person | None:
    """An address counts only if the provider has verified it, since many let people type their own."""
    email = str(claims.get("email", "")).lower() if claims.get("email_verified") in (True, "true") else ""
    groups = claims.get("groups")
    names = {
        "*",
        f"sub:{claims['sub']}",
        *(f"group:{g}" for g in (groups if isinstance(groups, list) else ())),
    }
    addresses = {email, "@" + email.rpartition("@")[2]} if "@" in email else set()
    for role, rules in ((ANALYST, provider.analysts), (VIEWER, provider.viewers)):
        if any(rule in names or rule.lower() in addresses for rule in rules):
            return Person(email or str(claims.get("preferred_username") or claims["sub"]), role)
    return None


def register(server: flask.Flask, guard: Guard, provider: Provider) -> None:
    from authlib.integrations.flask_client import OAuth

    # Flask's own cookie holds only the state of a sign-in that is under way.
    server.secret_key = secrets.token_bytes()
    server.config.update(
        SESSION_COOKIE_NAME=f"{guard.session_cookie}_oidc",
        SESSION_COOKIE_PATH=f"{guard.site.prefix}/sign-in",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=guard.site.secure,
    )
    client = OAuth(server).register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.secret,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )

    def failed(error: Exception) -> flask.Response:
        logger.warning("A sign-in through %s failed: %r", provider.issuer, error)
        return sign_in.page(guard, 401, "That sign-in failed. Try again; the server's log has the reason.")

    @server.get("/sign-in/oidc")
    def oidc_start() -> Any:
        flask.session.clear()
        flask.session["next"] = sign_in.wanted_query()[:2000]  # a cookie holds little
        try:
            if (issuer := client.load_server_metadata()["issuer"]).rstrip("/") != provider.issuer.rstrip("/"):
                raise ValueError(f"it calls itself {issuer}")
            return client.authorize_redirect(
                f"{(guard.site.public_url or flask.request.url_root).rstrip('/')}/{RETURN}"
            )
        except Exception as error:  # authlib lets through those of several libraries
            return failed(error)

    @server.get(f"/{RETURN}")
    def oidc_finish() -> flask.Response:
        try:
            person = person_of(provider, client.authorize_access_token()["userinfo"])
        except Exception as error:
            return failed(error)
        if person is None:
            return sign_in.page(guard, 403, "You have no role here. Ask whoever runs this server for one.")
        return guard.admit(guard.sessions.start(person), flask.session.pop("next", ""))
