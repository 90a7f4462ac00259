"""Signing in through an OpenID Connect provider."""

import logging
import re
import secrets
from typing import Any

import flask

from evenhand_dashboard.auth import sign_in
from evenhand_dashboard.auth.claims import Claims, Identity
from evenhand_dashboard.auth.guard import Guard
from evenhand_dashboard.auth.site import Provider
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.readable import readable
from evenhand_warehouse.requests.command_line import naming_by_flags

logger = logging.getLogger("evenhand")

RETURN_PATH = "sign-in/oidc/done"
MAX_QUERY_LENGTH = 2000  # a cookie holds little
MIN_SECRET_LENGTH = 8  # a shorter code is no provider's, and hiding it would garble the log
JSON_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.[\w.-]+")
FAILED = "That sign-in failed. Try again; the server's log has the reason."
NO_ROLE = "You have no role here. Ask whoever runs this server for one."


def _id_token(client: Any, provider: Provider) -> Claims:
    """Exchanges the request's code for tokens, and returns the ID token's checked claims."""
    issuers = [client.load_server_metadata()["issuer"]]
    if provider.is_google:  # it documents both spellings
        issuers.append(issuers[0].partition("://")[2])
    tokens = client.authorize_access_token(claims_options={"iss": {"values": issuers}})
    if "id_token" not in tokens:
        raise ValueError("it sent no ID token")
    claims: Claims = tokens["userinfo"]  # authlib's name for them
    return claims


def _user_info(client: Any, id_token: Claims) -> Claims | None:
    """Returns what the UserInfo endpoint says of the token's subject, or None if it fails."""
    if "userinfo_endpoint" not in client.load_server_metadata():
        return {}
    try:
        claims: Claims = client.userinfo()
    except Exception as error:  # its text may quote the access token, so only its type is logged
        reason = type(error).__name__
        if (response := getattr(error, "response", None)) is not None:
            reason += f" {response.status_code}"
    else:
        if claims.get("sub") == id_token["sub"]:  # OpenID Connect Core 1.0, section 5.3.2
            return claims
        reason = "it spoke of another subject"
    logger.warning("The provider's UserInfo endpoint failed (%s), so only the ID token counts.", reason)
    return None


def _without_secrets(text: str, provider: Provider) -> str:
    """Returns an error's text for the log. A provider may quote what it was sent."""
    for secret in (provider.secret, flask.request.args.get("code", "")):
        if len(secret) >= MIN_SECRET_LENGTH:
            text = text.replace(secret, "…")
    return readable(JSON_WEB_TOKEN.sub("…", text))


def _log(event: str, identity: Identity) -> None:
    with naming_options(naming_by_flags()):  # the log is read by whoever starts the server
        logger.warning("%s %s", event, readable(identity.described()))


def _admit_or_refuse(guard: Guard, identity: Identity, *, all_is_known: bool) -> flask.Response:
    """Rules only ever give a role, so claims that could not be had can lower it, and never raise it."""
    person = identity.person()
    if person is None:
        _log("A sign-in was refused, as no rule gives a role.", identity)
        if all_is_known:
            return sign_in.page(guard, 403, NO_ROLE)
        return sign_in.page(guard, 401, FAILED)
    if identity.has_too_many_groups and not person.is_analyst:
        _log("A viewer was admitted without their groups.", identity)
    return guard.admit(guard.sessions.start(person), flask.session.pop("next", ""))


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
            "scope": provider.scope,
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )

    def failed(error: Exception) -> flask.Response:
        reason = _without_secrets(f"{type(error).__name__}: {error}", provider)
        logger.warning("A sign-in through %s failed. %s", provider.issuer, reason)
        return sign_in.page(guard, 401, FAILED)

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
            id_token = _id_token(client, provider)
        except Exception as error:
            return failed(error)
        user_info: Claims | None = {}
        if Identity(provider, id_token).needs_user_info:
            user_info = _user_info(client, id_token)
        identity = Identity(provider, id_token, user_info or {})
        return _admit_or_refuse(guard, identity, all_is_known=user_info is not None)
