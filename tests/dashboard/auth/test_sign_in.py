import re

import pytest

from evenhand_dashboard.auth import sessions
from evenhand_dashboard.auth.oidc import person_of
from evenhand_dashboard.auth.site import Provider
from tests.support import PASSWORD, app_of

CALLBACK = "/_dash-update-component"


@pytest.fixture
def app(store):
    store.accounts.add("ana", "analyst", PASSWORD)
    store.accounts.add("vic", "viewer", PASSWORD)
    return app_of(store)


def signed_in(app, name):
    client = app.server.test_client()
    assert client.post("/sign-in", data={"name": name, "password": PASSWORD}).status_code == 303
    client.environ_base["HTTP_X_CSRFTOKEN"] = client.get_cookie(app.config.csrf_token_name).value
    return client


def open_page(client, query, **options):
    address = [{"id": "address", "property": "data", "value": {"query": query}}]
    body = {"output": "page.children", "outputs": {"id": "page", "property": "children"}, "inputs": address}
    return client.post(CALLBACK, json=body, **options)


def test_every_route_but_sign_in_is_denied(app):
    client, reached = app.server.test_client(), set()
    for rule in app.server.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        for method in rule.methods:
            response = client.open(re.sub(r"<[^>]+>", "x", path), method=method)
            if response.status_code != 401 and not response.headers.get("Location", "").startswith(
                "/sign-in"
            ):
                reached.add(rule.rule)
    assert reached == {"/healthz", "/sign-in"}


def test_a_viewer_can_only_look(app, store):
    viewer, analyst = signed_in(app, "vic"), signed_in(app, "ana")
    assert viewer.get("/numbers/groups.csv?audit=hiring").status_code == 200
    assert viewer.get("/report.xlsx?audit=hiring").status_code == 200
    for client, status in ((viewer, 403), (analyst, 200)):
        assert client.post("/upload?name=a.csv", data=b"a\n1\n").status_code == status
        with client.post("/query.csv", data="audit=hiring&sql=SELECT+1") as response:
            assert response.status_code == status
        assert client.get("/report.xlsx?audit=hiring&individuals=1").status_code == status
        assert ("a.csv" in open_page(client, "?page=data").text) == (client is analyst)
    guarded = [
        key
        for key in app.callback_map
        if re.search("notice|result|options|previews|refusal|jobs|parameters", key)
    ]
    assert len(guarded) == 7
    assert {viewer.post(CALLBACK, json={"output": key}).status_code for key in guarded} == {403}


def test_a_change_needs_this_site_and_its_token(app):
    client = signed_in(app, "ana")
    assert open_page(client, "", headers={"Origin": "http://localhost"}).status_code == 200
    for headers in ({"Origin": "http://localhost:9"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert open_page(client, "", headers=headers).status_code == 403
    client.environ_base["HTTP_X_CSRFTOKEN"] = signed_in(app, "vic").environ_base["HTTP_X_CSRFTOKEN"]
    assert open_page(client, "").status_code == 403


def test_without_accounts_it_is_open_to_this_machine_but_not_to_other_sites(store):
    client = app_of(store).server.test_client()
    assert "script-src 'self' 'sha256-" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/", headers={"Host": "localhost.example.org"}).status_code == 400
    assert (
        client.post("/upload?name=a", data=b"a", headers={"Origin": "https://example.org"}).status_code == 403
    )
    store.accounts.add("ana", "analyst", PASSWORD)
    assert client.get("/_dash-layout").status_code == 401
    store.accounts.remove("ana")
    assert client.get("/_dash-layout").status_code == 401


@pytest.mark.parametrize("ending", ["sign-out", "password", "removal", "time"])
def test_a_session_ends(app, store, monkeypatch, ending):
    client, now = signed_in(app, "ana"), sessions.time()
    assert client.get("/_dash-layout").status_code == 200
    {
        "sign-out": lambda: client.post("/sign-out"),
        "password": lambda: store.accounts.change("ana", None, "another long one"),
        "removal": lambda: store.accounts.remove("ana"),
        "time": lambda: monkeypatch.setattr(sessions, "time", lambda: now + sessions.SESSION_SECONDS + 1),
    }[ending]()
    assert client.get("/_dash-layout").status_code == 401


def test_a_lower_role_holds_at_once(app, store):
    client = signed_in(app, "ana")
    store.accounts.change("ana", "viewer", None)
    assert client.post("/upload?name=a.csv", data=b"a\n1\n").status_code == 403


def test_guessing_is_limited_without_locking_out_other_addresses(app, store):
    def attempt(password, address):
        form = {"name": "ANA", "password": password}
        return app.server.test_client().post("/sign-in", data=form, environ_base={"REMOTE_ADDR": address})

    assert [attempt("wrong", "192.0.2.1").status_code for _ in range(6)] == [401] * 5 + [429]
    assert attempt(PASSWORD, "192.0.2.1").status_code == 429
    assert attempt(PASSWORD, "192.0.2.2").status_code == 303
    assert PASSWORD.encode() not in (store.folder / "catalog.sqlite").read_bytes()


def test_behind_a_proxy_cookies_are_secure_and_sign_in_leads_nowhere_else(app, store):
    client = app_of(store, public_url="https://example.org/team/").server.test_client()
    form = {"name": "vic", "password": PASSWORD, "next": "//example.com/\r\nX: y"}
    response = client.post("/sign-in", data=form, headers={"Origin": "https://example.org"})
    assert re.fullmatch(r"/team/\?[\w%.+=]+", response.headers["Location"])
    assert re.search(
        "Max-Age=43200; Secure; HttpOnly; Path=/team/; SameSite=Lax", response.headers["Set-Cookie"]
    )


@pytest.mark.parametrize(
    ("claims", "role"),
    [
        ({"email": "Ana@example.org", "email_verified": True}, "analyst"),
        ({"email": "other@example.org", "email_verified": True}, "viewer"),
        ({"email": "ana@example.org"}, None),
        ({"email": "a@notexample.org", "email_verified": True}, None),
        ({"groups": ["audit"]}, "analyst"),
        ({"groups": "auditors"}, None),
    ],
)
def test_a_providers_claims_give_a_role(claims, role):
    provider = Provider(
        "https://example.org", "id", "secret", ("@example.org",), ("ana@example.org", "group:audit")
    )
    assert getattr(person_of(provider, {"sub": "1"} | claims), "role", None) == role


def test_serve_refuses_to_be_shared_without_sign_in(command):
    for flags in (["--host", "0.0.0.0"], ["--public-url", "https://example.org/"]):
        assert "user add" in command("serve", *flags, status=2).stderr
    assert "--password-stdin" in command("user", "add", "ana", "--role", "analyst", status=2).stderr
