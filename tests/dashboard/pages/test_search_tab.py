"""What the server answers of a search that is running, stopped or too large."""

import json
import re
import threading
from urllib.parse import urlsplit

import pytest

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import search, searching
from evenhand_dashboard.state import View
from tests.support import app_of

PANELS = "&_panel=search&_panel=search-ends&_panel=worst&_panel=best"


@pytest.fixture(scope="module")
def client(examples):
    examples.audit("scored")
    columns = {f"c{number}": ["a", "b"] * 20 for number in range(130)}
    examples.warehouse.classify("wide_search", data=columns | {"y": [True, False] * 20}, prediction="y")
    return app_of(examples.store).server.test_client()


@pytest.fixture
def held(monkeypatch):
    """Holds every search at its start until the test ends, and lists the options of each."""
    let_through = threading.Event()
    started = []

    def scan(outcomes, options):
        started.append(options)
        let_through.wait(60)

    monkeypatch.setattr(searching, "scan_with_stages", scan)
    monkeypatch.setattr(searching, "QUICK", 0)
    monkeypatch.setattr(searching, "SEARCHES", searching.Searches())
    yield started
    let_through.set()


def drawn(client, query):
    return client.get(f"/panels.json?tab=search&{query}{PANELS}").json["panels"]


def stopped(client, query):
    name = re.search(r'"data-stopped": "(\w+)"', json.dumps(drawn(client, query)["search"]))[1]
    return f"{query}&stopped={name}"


def test_every_panel_waits_for_a_search_that_is_running(client, held):
    assert all(panel["pending"] for panel in drawn(client, "audit=scored").values())


def test_the_proxies_wait_for_no_search(client, held):
    drawn(client, "audit=scored")
    assert not client.get("/panels.json?audit=scored&_panel=proxies").json["panels"]["proxies"]["pending"]


def test_a_stopped_search_is_asked_for_no_more(client, held):
    assert not any(panel["pending"] for panel in drawn(client, stopped(client, "audit=scored")).values())


def test_a_stopped_search_has_no_numbers(client, held):
    assert client.get(f"/numbers/worst.csv?{stopped(client, 'audit=scored')}").status_code == 400


def test_a_stop_holds_only_for_the_search_that_was_stopped(client, held):
    assert drawn(client, stopped(client, "audit=scored") + "&measure=fpr")["search"]["pending"]


def test_a_search_past_the_limits_is_refused_and_never_started(client, held):
    note = json.dumps(drawn(client, "audit=wide_search&depth=3")["search"]["note"])
    assert ("which is too many" in note, held) == (True, [])


def test_a_wide_audit_opens_on_a_depth_that_is_within_the_limits(client):
    settings = client.get("/panels.json?audit=wide_search&tab=search&_settings=1").json["settings"]
    assert settings["depth"]["value"] == "2"


def test_numbers_wait_for_their_search(client):
    assert client.get("/numbers/worst.csv?audit=scored&min_size=21").text.count("\n") > 1


@pytest.fixture(scope="module")
def skewed_panel(examples):
    sexes = "m" * 10 + "f" * 10
    log = [
        {"query": query, "sex": sex, "rank": rank}
        for query, order in (("a & b", sexes), ("even", "mf" * 10))
        for rank, sex in enumerate(order, 1)
    ]
    examples.warehouse.queries("skewed_log", results=log, rank="rank")
    analysis = Analysis(examples.store, View.from_query("audit=skewed_log&tab=search&top=10"))
    return search.SKEWED.draw(analysis)


def test_a_skewed_query_opens_in_explore(skewed_panel):
    [link] = re.findall(r"href='([^']*)'", str(skewed_panel.body))
    view = View.from_query(urlsplit(link).query)
    assert (view.text("query"), bool(view.text("tab"))) == ("a & b", False)


def test_an_audit_without_pools_shows_no_card_of_skewed_lists(examples):
    examples.audit("scored")
    panel = search.SKEWED.draw(Analysis(examples.store, View.from_query("audit=scored&tab=search")))
    assert (panel.body, panel.note) == (None, None)
