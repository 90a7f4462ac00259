import re

import pytest
from werkzeug import security

import evenhand
from evenhand_dashboard.auth import sessions
from evenhand_dashboard.auth.site import Site
from evenhand_dashboard.server import listen
from tests.support import PASSWORD, app_of, applicants

CALLBACK = "/_dash-update-component"
ANALYST_CALLBACKS = "jobs"


@pytest.fixture(scope="module", autouse=True)
def quick_hashes():
    """The least work that scrypt allows."""
    generate = security.generate_password_hash
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            security, "generate_password_hash", lambda password, _: generate(password, "scrypt:128:1:1")
        )
        yield


def with_accounts(store):
    store.accounts.add("ana", "analyst", PASSWORD)
    store.accounts.add("vic", "viewer", PASSWORD)
    return store


@pytest.fixture(scope="module")
def shared_store(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("shared"))
    warehouse.classify("hiring", data=applicants(), prediction="hired", sensitive="sex")
    return with_accounts(warehouse._store)


@pytest.fixture(scope="module")
def app(shared_store):
    return app_of(shared_store)


@pytest.fixture
def store(warehouse):
    """For a test that changes the accounts."""
    return warehouse._store


def signed_in(app, name):
    client = app.server.test_client()
    assert client.post("/sign-in", data={"name": name, "password": PASSWORD}).status_code == 303
    client.environ_base["HTTP_X_CSRFTOKEN"] = client.get_cookie(app.config.csrf_token_name).value
    return client


def open_page(client, query, **options):
    address = [{"id": "address", "property": "data", "value": {"query": query}}]
    body = {"output": "page.children", "outputs": {"id": "page", "property": "children"}, "inputs": address}
    return client.post(CALLBACK, json=body, **options)


def upload(client, **options):
    return client.post("/upload?name=a.csv", data=b"a\n1\n", **options)


def is_let_in(client):
    return client.get("/_dash-layout").status_code != 401


def test_every_route_but_sign_in_is_denied(app):
    client = app.server.test_client()
    reached = set()
    for rule in app.server.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        for method in rule.methods:
            response = client.open(re.sub(r"<[^>]+>", "x", path), method=method)
            leads_to_sign_in = response.headers.get("Location", "").startswith("/sign-in")
            if response.status_code != 401 and not leads_to_sign_in:
                reached.add(rule.rule)
    assert reached == {"/healthz", "/sign-in"}


@pytest.mark.parametrize("path", ["/numbers/groups.csv", "/report.xlsx"])
def test_a_viewer_may_download(app, path):
    assert signed_in(app, "vic").get(f"{path}?audit=hiring").status_code == 200


@pytest.mark.parametrize(("name", "status"), [("vic", 403), ("ana", 200)])
def test_only_an_analyst_may_upload(app, name, status):
    assert upload(signed_in(app, name)).status_code == status


@pytest.mark.parametrize(("name", "status"), [("vic", 403), pytest.param("ana", 200, marks=pytest.mark.slow)])
def test_only_an_analyst_may_query(app, name, status):
    with signed_in(app, name).post("/query.csv", data="audit=hiring&sql=SELECT+1") as response:
        assert response.status_code == status


@pytest.mark.parametrize(("name", "status"), [("vic", 403), ("ana", 200)])
def test_only_an_analyst_may_report_on_individuals(app, name, status):
    assert signed_in(app, name).get("/report.xlsx?audit=hiring&individuals=1").status_code == status


@pytest.mark.parametrize(("name", "sees"), [("vic", False), ("ana", True)])
def test_only_an_analyst_sees_the_uploads(app, name, sees):
    upload(signed_in(app, "ana"))
    assert ("a.csv" in open_page(signed_in(app, name), "?page=data").text) == sees


def test_a_viewer_is_denied_the_analysts_callbacks(app):
    viewer = signed_in(app, "vic")
    guarded = [key for key in app.callback_map if re.search(ANALYST_CALLBACKS, key)]
    assert {viewer.post(CALLBACK, json={"output": key}).status_code for key in guarded} == {403}


@pytest.mark.parametrize(
    ("method", "path"),
    [("POST", "/action"), ("POST", "/new-audit?start"), ("POST", "/query.json"), ("GET", "/views.json")],
)
def test_a_viewer_is_denied_the_analysts_routes(app, method, path):
    assert signed_in(app, "vic").open(path, method=method).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_a_change_must_come_from_this_site(app, headers, status):
    assert open_page(signed_in(app, "ana"), "?page=jobs", headers=headers).status_code == status


def test_a_change_needs_its_own_sessions_token(app):
    client = signed_in(app, "ana")
    client.environ_base["HTTP_X_CSRFTOKEN"] = signed_in(app, "vic").environ_base["HTTP_X_CSRFTOKEN"]
    assert open_page(client, "").status_code == 403


@pytest.mark.parametrize("path", ["/action", "/new-audit?start", "/query.json", "/upload"])
def test_an_analysts_route_needs_the_token(app, path):
    client = signed_in(app, "ana")
    del client.environ_base["HTTP_X_CSRFTOKEN"]
    assert client.post(path).status_code == 403


@pytest.fixture(scope="module")
def without_accounts(tmp_path_factory):
    return app_of(evenhand.open(tmp_path_factory.mktemp("open"))._store).server.test_client()


def test_without_accounts_this_machine_is_let_in(without_accounts):
    assert is_let_in(without_accounts)


def test_a_page_runs_only_its_own_scripts(without_accounts):
    assert "script-src 'self' 'sha256-" in without_accounts.get("/").headers["Content-Security-Policy"]


def test_another_host_name_is_refused(without_accounts):
    assert without_accounts.get("/", headers={"Host": "localhost.example.org"}).status_code == 400


def test_the_refusal_of_a_host_name_names_the_flag_that_allows_it(without_accounts):
    assert "with --public-url." in without_accounts.get("/", headers={"Host": "localhost.example.org"}).text


def test_without_accounts_another_site_is_still_refused(without_accounts):
    assert upload(without_accounts, headers={"Origin": "https://example.org"}).status_code == 403


def test_the_first_account_closes_the_server_for_good(store):
    client = app_of(store).server.test_client()
    store.accounts.add("ana", "analyst", PASSWORD)
    assert not is_let_in(client)
    store.accounts.remove("ana")
    assert not is_let_in(client)


@pytest.fixture
def analyst(store):
    client = signed_in(app_of(with_accounts(store)), "ana")
    assert is_let_in(client)
    return client


def test_signing_out_ends_a_session(analyst):
    analyst.post("/sign-out")
    assert not is_let_in(analyst)


def test_a_new_password_ends_a_session(analyst, store):
    store.accounts.change("ana", None, "another long one")
    assert not is_let_in(analyst)


def test_removing_an_account_ends_its_session(analyst, store):
    store.accounts.remove("ana")
    assert not is_let_in(analyst)


def test_a_session_expires(analyst, monkeypatch):
    later = sessions.time() + sessions.SESSION_SECONDS + 1
    monkeypatch.setattr(sessions, "time", lambda: later)
    assert not is_let_in(analyst)


def test_a_lower_role_holds_at_once(analyst, store):
    store.accounts.change("ana", "viewer", None)
    assert upload(analyst).status_code == 403


def attempt(app, password, address, name="ANA"):
    form = {"name": name, "password": password}
    client = app.server.test_client()
    return client.post("/sign-in", data=form, environ_base={"REMOTE_ADDR": address}).status_code


@pytest.fixture(scope="module")
def guesses(app):
    return [attempt(app, "wrong", "192.0.2.1") for _ in range(6)]


def test_an_address_gets_five_guesses_at_a_name(guesses):
    assert guesses == [401] * 5 + [429]


def test_after_too_many_guesses_the_right_password_is_refused_too(app, guesses):
    assert attempt(app, PASSWORD, "192.0.2.1") == 429


def test_guesses_lock_out_no_other_address(app, guesses):
    assert attempt(app, PASSWORD, "192.0.2.2") == 303


def test_an_unknown_name_is_refused(app):
    assert attempt(app, PASSWORD, "192.0.2.3", name="nobody") == 401


def test_the_catalog_holds_no_password(shared_store):
    assert PASSWORD.encode() not in (shared_store.folder / "catalog.sqlite").read_bytes()


@pytest.fixture(scope="module")
def behind_a_proxy(shared_store):
    """The answer to a sign-in that asks to go on to another site."""
    client = app_of(shared_store, public_url="https://example.org/team/").server.test_client()
    form = {"name": "vic", "password": PASSWORD, "next": "//example.com/\r\nX: y"}
    return client.post("/sign-in", data=form, headers={"Origin": "https://example.org"})


def test_sign_in_leads_to_no_other_site(behind_a_proxy):
    assert re.fullmatch(r"/team/\?[\w%.+=]+", behind_a_proxy.headers["Location"])


def test_behind_a_proxy_cookies_are_secure(behind_a_proxy):
    assert (
        "Max-Age=43200; Secure; HttpOnly; Path=/team/; SameSite=Lax" in behind_a_proxy.headers["Set-Cookie"]
    )


@pytest.mark.parametrize("site", [{"host": "0.0.0.0"}, {"public_url": "https://example.org/"}])
def test_a_server_refuses_to_be_shared_without_sign_in(store, site):
    with pytest.raises(evenhand.EvenhandError, match="user add"):
        listen(store, None, Site(**site), 0)


@pytest.mark.parametrize("flags", [["--host", "0.0.0.0"], ["--public-url", "https://example.org/"]])
def test_serve_says_how_to_add_an_account(command, flags):
    assert "user add NAME --role analyst" in command("serve", *flags, status=2).stderr


def test_adding_an_account_with_no_terminal_says_how_to_give_its_password(command):
    assert "--password-stdin" in command("user", "add", "ana", "--role", "analyst", status=2).stderr
