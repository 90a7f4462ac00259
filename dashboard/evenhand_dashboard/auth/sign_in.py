"""Signing in with a password, and signing out."""

import logging
import secrets
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import flask
from werkzeug.security import check_password_hash

from evenhand_dashboard.auth.guard import Guard
from evenhand_dashboard.auth.sessions import ATTEMPT_SECONDS, Attempts, Person
from evenhand_warehouse.store.accounts import Account, Accounts, hash_password

logger = logging.getLogger("evenhand")

MAX_NAME_LENGTH = 200
# It is written into the page, since nobody may fetch an asset before they have signed in.
BASE_STYLE = Path(__file__).parents[1] / "assets" / "css" / "base.css"


def wanted_query() -> str:
    """Returns where to go afterwards. It is only ever a query, so it cannot lead to another site."""
    return urlencode(parse_qsl(flask.request.values.get("next", ""), keep_blank_values=True))


def page(guard: Guard, status: int = 200, message: str = "") -> flask.Response:
    text = flask.render_template_string(
        Path(__file__).with_name("sign_in.html").read_text("utf-8"),
        base_style=BASE_STYLE.read_text("utf-8"),
        prefix=guard.site.prefix,
        provider=guard.site.provider is not None,
        passwords=guard.site.provider is None or guard.store.accounts.all(),
        next=wanted_query(),
        name=flask.request.form.get("name", ""),
        message=message,
    )
    return flask.Response(text, status)


@cache
def _nobodys_hash() -> str:
    return hash_password(secrets.token_urlsafe())


def _account_with(accounts: Accounts, name: str, password: str) -> Account | None:
    """Returns the account that has this name and password. An unknown name takes as long as a known one."""
    decoy_hash = _nobodys_hash()
    account = accounts.find(name)
    if account is None:
        check_password_hash(decoy_hash, password)
        return None
    if not check_password_hash(account.password_hash, password):
        return None
    return account


def register(server: flask.Flask, guard: Guard) -> None:
    attempts = Attempts()

    @server.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> flask.Response:
        request = flask.request
        if not guard.closed:
            return guard.redirect("", wanted_query())
        if request.method != "POST":
            return page(guard)
        name = request.form.get("name", "").strip().lower()[:MAX_NAME_LENGTH]
        address = request.remote_addr or ""
        if not attempts.allow(name, address):
            return page(guard, 429, f"Too many attempts. Try again in {ATTEMPT_SECONDS // 60} minutes.")
        account = _account_with(guard.store.accounts, name, request.form.get("password", ""))
        if account is None:
            logger.warning("A sign-in from %s failed.", address)
            return page(guard, 401, "That name and password do not match.")
        attempts.forgive(name, address)
        session = guard.sessions.start(Person(account.name, account.role), account.password_hash)
        return guard.admit(session, wanted_query())

    @server.post("/sign-out")
    def sign_out() -> flask.Response:
        guard.sessions.end(flask.request.cookies.get(guard.session_cookie, ""))
        return flask.Response(status=204)
