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

RETURN_PATH = "sign-in/oidc/done"
MAX_QUERY_LENGTH = 2000  # a cookie holds little


def person_of(provider: Provider, claims: Mapping[str, Any]) -> Person | None:
    """Returns whom an ID token's claims describe, or None if no rule gives them a role."""
    email = _verified_email(claims)
    identities = {"*", f"sub:{claims['sub']}"}
    if isinstance(claims.get("groups"), list):
        identities |= {f"group:{group}" for group in claims["groups"]}
    addresses = set()
    if "@" in email:
        domain = email.rpartition("@")[2]
        addresses = {email, f"@{domain}"}

    name = email or claims.get("preferred_username") or claims["sub"]
    for role, rules in ((ANALYST, provider.analysts), (VIEWER, provider.viewers)):
        if any(rule in identities or rule.lower() in addresses for rule in rules):
            return Person(str(name), role)
    return None


def _verified_email(claims: Mapping[str, Any]) -> str:
    """Returns the address if the provider has verified it, since many let people type their own."""
    if claims.get("email_verified") not in (True, "true"):
        return ""
    return str(claims.get("email", "")).lower()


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
        flask.session["next"] = sign_in.wanted_query()[:MAX_QUERY_LENGTH]
        try:
            issuer = client.load_server_metadata()["issuer"]
            if issuer.rstrip("/") != provider.issuer.rstrip("/"):
                raise ValueError(f"it calls itself {issuer}")
            root = guard.site.public_url or flask.request.url_root
            return client.authorize_redirect(f"{root.rstrip('/')}/{RETURN_PATH}")
        except Exception as error:  # authlib lets through those of several libraries
            return failed(error)

    @server.get(f"/{RETURN_PATH}")
    def oidc_finish() -> flask.Response:
        try:
            person = person_of(provider, client.authorize_access_token()["userinfo"])
        except Exception as error:
            return failed(error)
        if person is None:
            return sign_in.page(guard, 403, "You have no role here. Ask whoever runs this server for one.")
        return guard.admit(guard.sessions.start(person), flask.session.pop("next", ""))
