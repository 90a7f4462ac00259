import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser import chromium
from tests.browser.serving import OPEN_PAGES, serving, settle

expect.set_options(timeout=20_000)


def give_up(reason):
    (pytest.fail if os.environ.get("EVENHAND_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = chromium.find(playwright) or give_up(chromium.NONE_FOUND)
        try:
            launched = chromium.launch(playwright, path)
        except Error as error:
            give_up(f"{path} does not start: {error.message.splitlines()[0]}")
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def address(browser, demo):
    with serving(demo.folder) as served:
        yield served


@pytest.fixture
def visit(browser, address):
    """Opens a link. The test fails if the page logs an error or calls another host."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    faults = []

    def open_page(query, server=address):
        page = context.new_page()
        OPEN_PAGES[server].append(page)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda sent: sent.url.startswith((server, "data:")) or faults.append(sent.url))
        page.goto(f"{server}?{query}")
        settle(page)
        return page

    open_page.faults = faults
    yield open_page
    context.close()
    assert faults == []


@pytest.fixture
def served(visit, warehouse):
    """Builds an audit of decisions called "a", serves it, and opens it."""
    with ExitStack() as servers:

        def open_audit(**options):
            warehouse.classify("a", **options)
            return visit("audit=a", servers.enter_context(serving(warehouse.folder)))

        yield open_audit
