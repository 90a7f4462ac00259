"""The check before every request. What is not listed here is denied."""

import hashlib
import hmac
from pathlib import PurePosixPath
from urllib.parse import urlencode

import flask
from dash import Dash

from evenhand_dashboard.auth import server_paths
from evenhand_dashboard.auth.sessions import OWNER, SESSION_SECONDS, Session, Sessions
from evenhand_dashboard.auth.site import Site
from evenhand_warehouse.messages import naming_options, option, worded
from evenhand_warehouse.requests.command_line import naming_by_flags
from evenhand_warehouse.store.folder import Store

OPEN_TO_ALL = {"healthz", "sign_in", "oidc_start", "oidc_finish"}
CALLBACKS = "/_dash-update-component"
MAX_REQUEST_BYTES = 10**6  # an upload sets its own limit
# Dash's components and Plotly write styles into the page, so those cannot be forbidden.
POLICY = (
    "default-src 'none'; script-src 'self' {}; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
    " font-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# Python takes these from the system, and Windows' registry often calls a script text/plain. With `nosniff`
# a browser would then refuse it, and the page would stay blank.
TYPES_OF_CODE = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


def refusal(status: int, message: str) -> flask.Response:
    """Returns a message as plain text, with the options that it mentions named."""
    return flask.Response(worded(message), status, mimetype="text/plain")


def _may_change_something() -> bool:
    return flask.request.method not in ("GET", "HEAD", "OPTIONS")


class Guard:
    """Decides who sent each request, and whether they may make it."""

    def __init__(self, store: Store, site: Site) -> None:
        self.store = store
        self.site = site
        self.sessions = Sessions(store.accounts)
        # Browsers share cookies among a host's ports, so each warehouse has its own names.
        tag = hashlib.sha256(bytes(store.folder)).hexdigest()[:8]
        self.session_cookie = f"evenhand_{tag}"
        self.csrf_cookie = f"evenhand_{tag}_csrf"
        self._closed = site.shared or site.provider is not None or bool(store.accounts.all())
        self._for_viewers: set[str] = set()

    @property
    def closed(self) -> bool:
        """Whether people must sign in. It stays so, or removing the last account would let everyone in."""
        if not self._closed and self.store.accounts.all():
            self._closed = True
        return self._closed

    def watch(self, app: Dash) -> None:
        """Starts to check requests. Viewers may use only the routes and callbacks that exist by now."""
        self._for_viewers = {*app.server.view_functions, *app.callback_map}
        app.server.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
        app.server.before_request(self._check)
        server_paths.hide_in_errors(app.server, self.store)

        def add_headers(response: flask.Response) -> flask.Response:
            response.headers["Content-Security-Policy"] = POLICY.format(" ".join(app.csp_hashes()))
            response.headers["X-Content-Type-Options"] = "nosniff"
            response.headers["Referrer-Policy"] = "strict-origin"
            is_code = flask.request.path.startswith(("/_dash-component-suites/", "/assets/"))
            if not (is_code and response.status_code in (200, 304)):
                response.headers["Cache-Control"] = "no-store"
            elif mimetype := TYPES_OF_CODE.get(PurePosixPath(flask.request.path).suffix):
                response.mimetype = mimetype
            return response

        app.server.after_request(add_headers)

    def redirect(self, path: str, query: str = "") -> flask.Response:
        """Sends the browser to a path of this site."""
        location = f"{self.site.prefix}/{path}"
        if query:
            location += f"?{query}"
        return flask.Response(status=303, headers={"Location": location})

    def admit(self, session: Session, query: str) -> flask.Response:
        """Gives the browser a new session's cookies, and sends it on to the view that `query` opens."""
        self.sessions.end(flask.request.cookies.get(self.session_cookie, ""))
        response = self.redirect("", query)
        for name, value in ((self.session_cookie, session.key), (self.csrf_cookie, session.csrf_token)):
            response.set_cookie(
                name,
                value,
                max_age=SESSION_SECONDS,
                path=f"{self.site.prefix}/",
                secure=self.site.secure,
                httponly=name == self.session_cookie,
                samesite="Lax",
            )
        return response

    def _check(self) -> flask.Response | None:
        """Returns the answer to a request that may go no further, or else None."""
        request = flask.request
        if not self.site.answers_to(request.headers.get("Host", "")):
            with naming_options(naming_by_flags()):  # this is for whoever starts the server
                return refusal(
                    400, f"This server does not go by that name. Start it with {option('public_url')}."
                )
        if _may_change_something() and not self._comes_from_here():
            return refusal(403, "That request came from another site.")
        if request.endpoint in OPEN_TO_ALL:
            return None
        if not self.closed:
            flask.g.person = OWNER
            return None
        session = self.sessions.find(request.cookies.get(self.session_cookie, ""))
        if session is None:
            return self._ask_to_sign_in()
        token = request.headers.get("X-CSRFToken", "")
        if _may_change_something() and not hmac.compare_digest(token.encode(), session.csrf_token.encode()):
            return refusal(403, "That request lacks its token. Reload the page.")
        if not (session.person.is_analyst or self._is_for_viewers()):
            return refusal(403, "Only an analyst may do that.")
        flask.g.person = session.person
        return None

    def _ask_to_sign_in(self) -> flask.Response:
        request = flask.request
        if request.path != "/" or _may_change_something():
            return refusal(401, "Sign in first.")
        if wanted := request.query_string.decode(errors="replace"):
            return self.redirect("sign-in", urlencode({"next": wanted}))
        return self.redirect("sign-in")

    def _comes_from_here(self) -> bool:
        request = flask.request
        origin = request.headers.get("Origin")
        if origin is not None:
            return origin.lower() in (self.site.origin, f"http://{request.headers['Host'].lower()}")
        return request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")

    def _is_for_viewers(self) -> bool:
        request = flask.request
        if request.endpoint != CALLBACKS:
            return request.endpoint in self._for_viewers
        body = request.get_json(silent=True)
        return isinstance(body, dict) and str(body.get("output")) in self._for_viewers
