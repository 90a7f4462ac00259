"""A team's server from end to end: behind nginx as the manual sets it up, and through a real provider."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import requests
from playwright.sync_api import expect

from tests.browser.conftest import give_up
from tests.browser.serving import free_port, serving, settle
from tests.interface.test_jobs import until
from tests.support import PASSWORD, applicants

NGINX = Path("/usr/sbin/nginx")
MANUAL = Path(__file__).parents[2] / "docs" / "server.md"
MARKUP = "<img src=x>"


@contextmanager
def running(words, port, **options):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(words, stderr=subprocess.DEVNULL, **options) as process:
        try:
            until(listens)
            yield
        finally:
            process.terminate()


@pytest.fixture
def proxied(warehouse, command, write, tmp_path):
    if not NGINX.exists():
        give_up("nginx is not installed")
    for name, role in (("ana", "analyst"), ("vic", "viewer")):
        command("user", "add", name, "--role", role, "--password-stdin", stdin=f"{PASSWORD}\n")
    public = f"http://127.0.0.1:{(port := free_port())}/evenhand/"
    with serving(warehouse.folder, "--public-url", public) as inner:
        site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
        site = re.sub(r".*ssl_cert.*", "", site).replace("443 ssl", f"127.0.0.1:{port}")
        site = site.replace("http://127.0.0.1:8050", inner.removesuffix("/evenhand/"))
        folders = "".join(
            f"{each}_temp_path {tmp_path}/{each};"
            for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        head = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        configuration = write("nginx.conf", f"{head} http {{ access_log off; {folders} {site} }}")
        with running([NGINX, "-e", "stderr", "-c", configuration], port):
            yield public


@pytest.fixture
def page(browser):
    context, faults = browser.new_context(viewport={"width": 1440, "height": 900}), []
    opened = context.new_page()
    opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
    opened.on("pageerror", lambda error: faults.append(error.message))
    opened.faults = faults
    yield opened
    context.close()


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_an_analyst_uploads_explores_queries_and_shares_with_a_viewer(page, proxied, write, warehouse):
    people = applicants().assign(hired=lambda each: each.hired.map({True: "offer", False: "turned down"}))
    page.goto(proxied)
    sign_in(page, "ana")
    press(page, "Data", "link")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload a file")
    chooser.value.set_files(write(f"{MARKUP}.csv", people.to_csv(index=False)))
    expect(page.locator("section.card h2")).to_have_text(f"{MARKUP}.csv")
    store = warehouse._store
    values = {"prediction": ["hired"], "positive": "offer", "sensitive": ["sex"]}
    store.jobs.add(
        "hiring", {"form": "classify", "values": values | {"data": store.uploads.all()[0].id}}, "ana"
    )
    press(page, "Jobs", "link")
    press(page, "Open hiring", "link")
    women = people[people.sex == "f"].hired.eq("offer")
    expect(page.locator("#outcome-findings")).to_contain_text(f"{women.mean():.1%}")

    press(page, "SQL", "link")
    page.locator("#editor").fill("SELECT count(*) AS \"a.b\", '<img src=x>' FROM subjects WHERE sex = 'f'")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#result .ag-cell")).to_have_text([str(len(women)), MARKUP])
    with page.expect_download() as download:
        press(page, "Download Parquet")
    assert pd.read_parquet(download.value.path())["a.b"].tolist() == [len(women)]

    press(page, "Explore", "link")
    settle(page)
    page.get_by_role("checkbox", name="race").check()
    settle(page)
    press(page, "Share")
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Note", exact=True).fill("For counsel")
    press(page, "Save this view")
    expect(page.locator(".saved")).to_contain_text("For counsel")
    press(page, "evenhand", "link")
    press(page, "Remove hiring")
    expect(page.locator("h1")).to_have_text("No audits yet")
    press(page, "Undo")
    link = page.get_by_role("link", name=MARKUP).get_attribute("href")
    press(page, "Account of ana")
    press(page, "Sign out")
    page.wait_for_url("**/sign-in")

    warehouse.classify("hiring", data=applicants(seed=1, rates=(0.5, 0.02)), prediction="hired")
    page.goto(proxied + link)
    sign_in(page, "vic")
    expect(page.locator(".saved")).to_contain_text(f"{MARKUP}For counselSaved by ana")
    expect(page.locator("#groups")).to_contain_text(f"{women[people.race == 'a'].mean():.1%}")
    expect(page.get_by_role("link", name="SQL")).to_have_count(0)
    press(page, "Report")
    page.get_by_label("Hiring-audit tables").check()
    with page.expect_download() as download:
        press(page, "Download a workbook")
    page.keyboard.press("Escape")
    assert pd.read_excel(download.value.path(), "1 By sex", engine="openpyxl").selected[0] == women.sum()
    press(page, "History", "link")
    expect(page.locator("#changes-by-run .marked").first).to_contain_text("worse")
    assert page.faults == []

    page.context.clear_cookies()
    press(page, "Explore", "link")
    expect(page.locator("h1")).to_have_text("Sign in to evenhand")


def test_a_report_draws_itself_without_a_network(page, demo, tmp_path):
    path, requests = demo["demo_lending"].report(output=tmp_path / "r.html"), []
    page.on("request", lambda sent: requests.append(sent.url))
    page.goto(path.as_uri())
    expect(page.locator("figure .scatterlayer")).to_have_count(6)
    assert (requests, page.faults) == ([path.as_uri()], [])


def test_a_provider_signs_people_in_with_their_roles(page, store):
    installed, port = Path(sys.prefix, "provider"), free_port()
    if not installed.exists():
        give_up("the provider is not installed; run `make test`")
    issuer = f"http://127.0.0.1:{port}"
    flags = ["--oidc-issuer", issuer, "--oidc-client-id", "evenhand", "--oidc-scopes", "phone"]
    flags += [
        "--oidc-viewers",
        "@example.org",
        "--oidc-analysts",
        "group:Audit",
        "--oidc-groups-claim",
        "roles",
    ]
    with (
        running(
            [sys.executable, "-m", "oidc_provider_mock", "--port", str(port)],
            port,
            env=os.environ | {"PYTHONPATH": str(installed)},
        ),
        serving(store.folder, *flags, EVENHAND_OIDC_SECRET="secret") as address,
    ):
        for name, domain, roles in (("stranger", "example.com", []), ("ana", "example.org", ["Audit"])):
            claims = {"email": f"{name}@{domain}", "email_verified": True, "roles": roles}
            requests.put(f"{issuer}/users/{name}", json=claims, timeout=20).raise_for_status()
            page.route(lambda url: not url.startswith("http://127.0.0.1"), lambda route: route.abort())
            page.goto(f"{address}?audit=hiring")
            press(page, "Sign in with your organisation", "link")
            page.locator("input[name=sub]").fill(name)
            page.keyboard.press("Enter")
            expect(page.locator("body")).to_contain_text(
                "no role here" if name == "stranger" else "ana@example.org"
            )
        expect(page.get_by_role("link", name="SQL")).to_be_visible()
        assert requests.get(f"{address}sign-in/oidc/done?code=x&state=y", timeout=20).status_code == 401
