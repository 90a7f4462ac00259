"""Sign-in through a provider that has the shape which Okta, Entra ID or Google documents."""

import logging

import flask
import pytest

from evenhand import EvenhandError
from evenhand_dashboard.auth import oidc, site
from evenhand_dashboard.auth.guard import Guard
from evenhand_dashboard.auth.site import Provider, Site
from tests.dashboard.auth.provider import ACCESS_TOKEN, CLIENT_ID, CODE, SECRET, SUBJECT, providing

ANA = {"email": "Ana@example.org"}
VERIFIED = {"email_verified": True}
NO_ROLE, FAILED = 403, 401
OVERAGE = {"_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"endpoint": "elsewhere"}}}


@pytest.fixture(scope="module")
def provider():
    with providing() as running:
        yield running


@pytest.fixture
def sign_in(provider, warehouse, caplog):
    """Goes to the provider and back. Returns the role, or else the status of the refusal."""
    caplog.set_level(logging.WARNING, "evenhand")

    def with_settings(**settings):
        configured = Provider(provider.issuer, CLIENT_ID, SECRET, **settings)
        guard = Guard(warehouse._store, Site(provider=configured))
        server = flask.Flask(__name__)
        oidc.register(server, guard, configured)
        browser = server.test_client()
        returned = provider.approve(browser.get("/sign-in/oidc").location)
        response = browser.get(f"/{oidc.RETURN_PATH}", query_string=returned)
        if cookie := browser.get_cookie(guard.session_cookie):
            return guard.sessions.find(cookie.value).person.role
        return response.status_code

    return with_settings


@pytest.mark.parametrize(
    ("claims", "role"),
    [
        (ANA | VERIFIED, "analyst"),
        ({"email": "other@example.org", "email_verified": "true"}, "viewer"),
        (ANA, NO_ROLE),
        (ANA | {"email_verified": "false"}, NO_ROLE),
        ({"email": "a@notexample.org"} | VERIFIED, NO_ROLE),
        ({"email": "example.org"} | VERIFIED, NO_ROLE),
        ({"email": "group:audit"} | VERIFIED, NO_ROLE),
        ({"groups": ["audit"]}, "analyst"),
        ({"groups": "audit"}, "analyst"),
        ({"groups": "auditors"}, NO_ROLE),
        ({"sub": "7"}, "viewer"),
        (ANA | VERIFIED | {"iss": "https://id.example.com"}, FAILED),
        (ANA | VERIFIED | {"nonce": "of another sign-in"}, FAILED),
    ],
)
def test_an_id_tokens_claims_give_a_role(provider, sign_in, claims, role):
    provider.will_say(claims)
    assert sign_in(viewers=("@example.org", "sub:7"), analysts=("ana@example.org", "group:audit")) == role


def test_user_info_is_not_asked_for_what_the_token_has(provider, sign_in):
    provider.will_say(ANA | VERIFIED)
    assert (sign_in(viewers=("@example.org",)), provider.user_info_requests) == ("viewer", 0)


# Okta's token is thin: the address alone. UserInfo has the rest, and groups only with their scope.


@pytest.fixture
def okta(provider):
    provider.will_say(ANA, ANA | VERIFIED, by_scope={"groups": {"groups": ["Everyone", "audit"]}})


@pytest.mark.parametrize("rule", ["ana@example.org", "@example.org"])
def test_okta_verifies_an_address_in_user_info(okta, sign_in, rule):
    assert sign_in(viewers=(rule,)) == "viewer"


@pytest.mark.parametrize(("scopes", "role"), [(("groups",), "analyst"), ((), NO_ROLE)])
def test_okta_gives_groups_for_their_scope(okta, sign_in, scopes, role):
    assert sign_in(analysts=("group:audit",), scopes=scopes) == role


def test_the_log_names_the_flag_for_a_missing_scope(okta, sign_in, caplog):
    sign_in(analysts=("group:audit",))
    assert 'There is no claim "groups". See --oidc-scopes' in caplog.text


def test_scopes_are_added_to_the_usual_ones(okta, provider, sign_in):
    sign_in(viewers=("*",), scopes=("openid", "groups"))
    assert provider.asked["scope"] == "openid email profile groups"


@pytest.mark.parametrize(
    ("id_token", "user_info"),
    [
        (ANA, {"email": "ana@example.com"} | VERIFIED),
        (ANA, VERIFIED),
        ({"email_verified": True}, ANA),
        (ANA | {"email_verified": False}, ANA | VERIFIED),
    ],
)
def test_a_verification_holds_only_for_the_address_beside_it(provider, sign_in, id_token, user_info):
    provider.will_say(id_token, user_info)
    assert sign_in(viewers=("@example.org", "group:audit")) == NO_ROLE


ALL_CLAIMS = ANA | VERIFIED | {"groups": ["audit"]}
BROKEN_USER_INFO = {
    "another subject": ALL_CLAIMS | {"sub": "someone else"},
    "no subject": ALL_CLAIMS,
    "an error": (ALL_CLAIMS | {"sub": SUBJECT}, 500),
    "a refusal": ({"error": f"{ACCESS_TOKEN} has expired"}, 401),
    "a page": f"<html>{ACCESS_TOKEN}",
    "a list": [SUBJECT],
}


@pytest.mark.parametrize("fault", BROKEN_USER_INFO)
def test_user_info_that_fails_admits_nobody(provider, sign_in, fault):
    provider.will_say(ANA, user_info_answer=BROKEN_USER_INFO[fault])
    assert sign_in(viewers=("@example.org",), analysts=("group:audit",)) == FAILED


def test_user_info_that_fails_leaves_the_role_that_the_token_proves(provider, sign_in):
    provider.will_say(ANA | VERIFIED, user_info_answer=BROKEN_USER_INFO["another subject"])
    assert sign_in(viewers=("@example.org",), analysts=("group:audit",)) == "viewer"


# Entra ID never sends email_verified, and its email and preferred_username can be changed.

ENTRA = ANA | {"preferred_username": "ana@example.org", "tid": "tenant-1", "oid": "object-1"}


@pytest.mark.parametrize(
    ("more", "role"), [({}, NO_ROLE), ({"xms_edov": False}, NO_ROLE), ({"xms_edov": True}, "viewer")]
)
def test_entras_address_counts_only_if_its_domains_owner_is_verified(provider, sign_in, more, role):
    provider.will_say(ENTRA | more, ANA)
    assert sign_in(viewers=("@example.org", "ana@example.org")) == role


@pytest.mark.parametrize(("claim", "role"), [("roles", "analyst"), ("groups", "viewer")])
def test_entras_roles_can_stand_for_groups(provider, sign_in, claim, role):
    provider.will_say(ENTRA | {"roles": ["Analyst"], "groups": ["object-2"]}, ANA)
    assert sign_in(viewers=("group:object-2",), analysts=("group:Analyst",), groups_claim=claim) == role


@pytest.mark.parametrize("viewers", [(), ("*",)])
@pytest.mark.parametrize("overage", [OVERAGE, {"hasgroups": True}])
def test_too_many_groups_are_said_in_the_log(provider, sign_in, caplog, overage, viewers):
    provider.will_say(ENTRA | overage, ANA)
    sign_in(viewers=viewers, analysts=("group:object-2",))
    assert "group overage" in caplog.text


@pytest.mark.parametrize("tenant", ["common", "organizations"])
def test_an_issuer_for_every_tenant_is_refused(tenant):
    with pytest.raises(EvenhandError, match="your own tenant"):
        Provider(f"https://login.microsoftonline.com/{tenant}/v2.0", CLIENT_ID, SECRET, ("*",))


def test_the_issuer_of_personal_microsoft_accounts_is_taken():
    issuer = "https://login.microsoftonline.com/consumers/v2.0"
    assert Provider(issuer, CLIENT_ID, SECRET, ("sub:1",)).issuer == issuer


# Google verifies any address that a personal account was opened with. Only hd names the organisation.


@pytest.fixture
def google(provider, monkeypatch):
    monkeypatch.setattr(site, "GOOGLE_ISSUER", provider.issuer)
    return provider


@pytest.mark.parametrize(
    ("claims", "role"),
    [
        (ANA | {"hd": "example.org"}, "viewer"),
        ({"email": "ana@example.net", "hd": "example.org"}, "viewer"),
        (ANA, NO_ROLE),
        (ANA | {"hd": "example.com"}, NO_ROLE),
    ],
)
def test_googles_domain_is_its_hd_claim(google, sign_in, claims, role):
    google.will_say(claims | VERIFIED)
    assert sign_in(viewers=("@example.org",)) == role


def test_a_personal_google_account_can_be_named(google, sign_in):
    google.will_say(ANA | VERIFIED)
    assert sign_in(viewers=("ana@example.org",)) == "viewer"


def test_google_may_call_itself_by_its_host_alone(google, sign_in):
    google.will_say({"iss": google.issuer.removeprefix("http://")})
    assert sign_in(viewers=("*",)) == "viewer"


def test_google_is_known_by_its_issuer():
    assert Provider("https://accounts.google.com/", CLIENT_ID, SECRET, ("*",)).is_google


# The log


@pytest.fixture
def log_of_a_refusal(provider, sign_in, caplog):
    provider.will_say(ANA | {"name": "Ana Ruiz"}, ANA | {"email_verified": False, "groups": ["on-leave"]})
    sign_in(viewers=("@example.org", "group:audit"))
    return caplog.text


@pytest.mark.parametrize(
    "words",
    [
        f"The ID token has: aud, email, exp, iat, iss, name, nonce, sub={SUBJECT}.",
        f"UserInfo has: email, email_verified=False, groups, sub={SUBJECT}.",
    ],
)
def test_the_log_names_a_refused_persons_claims(log_of_a_refusal, words):
    assert words in log_of_a_refusal


def test_the_log_holds_no_token_and_nothing_personal(log_of_a_refusal, provider):
    private = [*provider.sent_id_token.split("."), ACCESS_TOKEN, "Ana", "ana@", "on-leave"]
    assert [text for text in private if text in log_of_a_refusal] == []


@pytest.mark.parametrize(
    "answer",
    [
        {"token_answer": ({"error": "bad", "error_description": f"{CODE} {SECRET} eyJhbGc.eyJz.c2ln"}, 400)},
        {"token_answer": {"access_token": ACCESS_TOKEN, "token_type": "Bearer"}},
        {"user_info_answer": BROKEN_USER_INFO["a refusal"]},
        {"user_info_answer": BROKEN_USER_INFO["a page"]},
    ],
)
def test_a_failure_is_logged_without_what_the_provider_quotes(provider, sign_in, caplog, answer):
    provider.will_say(ANA, **answer)
    sign_in(viewers=("@example.org",))
    assert [text for text in ("failed", CODE, SECRET, ACCESS_TOKEN, "eyJ") if text in caplog.text] == [
        "failed"
    ]
