"""An OpenID Connect provider on this machine, which says of its one person whatever a test tells it to."""

import base64
import json
import threading
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import flask
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from werkzeug.serving import make_server

CLIENT_ID = "evenhand"
SECRET = "the-client-secret"
CODE = "the-authorization-code"
ACCESS_TOKEN = "the-access-token"
SUBJECT = "subject-1"


def encoded(content):
    return base64.urlsafe_b64encode(content).rstrip(b"=").decode()


class MockProvider:
    def __init__(self):
        self.key = rsa.generate_private_key(65537, 2048)
        self.issuer = ""
        self.app = flask.Flask(__name__)
        self.app.add_url_rule("/.well-known/openid-configuration", view_func=self._metadata)
        self.app.add_url_rule("/keys", view_func=self._keys)
        self.app.add_url_rule("/token", view_func=self._token, methods=["POST"])
        self.app.add_url_rule("/userinfo", view_func=self._user_info)
        self.will_say({})

    def will_say(self, id_token, user_info=None, *, by_scope=None, user_info_answer=None, token_answer=None):
        """Sets the claims. Those `by_scope` join UserInfo if asked for, and an answer replaces the usual."""
        self.id_token, self.user_info, self.by_scope = id_token, user_info or {}, by_scope or {}
        self.user_info_answer, self.token_answer = user_info_answer, token_answer
        self.user_info_requests = 0

    def approve(self, address):
        """Returns the parameters that the browser brings back from this address of the provider's."""
        self.asked = dict(parse_qsl(urlsplit(address).query))
        return {"code": CODE, "state": self.asked["state"]}

    def _metadata(self):
        paths = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "userinfo_endpoint": "userinfo",
            "jwks_uri": "keys",
        }
        return {"issuer": self.issuer} | {name: f"{self.issuer}/{path}" for name, path in paths.items()}

    def _keys(self):
        modulus = self.key.public_key().public_numbers().n.to_bytes(256)
        return {"keys": [{"kty": "RSA", "kid": "1", "n": encoded(modulus), "e": "AQAB"}]}

    def _token(self):
        if self.token_answer:
            return self.token_answer
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "sub": SUBJECT, "iat": now, "exp": now + 600}
        claims |= {"nonce": self.asked["nonce"]} | self.id_token
        signed = ".".join(
            encoded(json.dumps(part).encode()) for part in ({"alg": "RS256", "kid": "1"}, claims)
        )
        signature = self.key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256())
        self.sent_id_token = f"{signed}.{encoded(signature)}"
        return {"access_token": ACCESS_TOKEN, "token_type": "Bearer", "id_token": self.sent_id_token}

    def _user_info(self):
        self.user_info_requests += 1
        if flask.request.headers.get("Authorization") != f"Bearer {ACCESS_TOKEN}":
            return "", 401
        if self.user_info_answer:
            return self.user_info_answer
        claims = {"sub": SUBJECT} | self.user_info
        for scope in self.asked["scope"].split():
            claims |= self.by_scope.get(scope, {})
        return claims


@contextmanager
def providing():
    provider = MockProvider()
    server = make_server("127.0.0.1", 0, provider.app)
    provider.issuer = f"http://127.0.0.1:{server.port}"
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    try:
        yield provider
    finally:
        server.shutdown()
        thread.join()
        server.server_close()
