"""How long a reader waits, in Chromium, on Deezer, beside the first release."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import evenhand
from benchmarks import release
from benchmarks.timing import Line, ratio
from tests.browser import chromium
from tests.browser.serving import serving, settle

WORK = "Dashboard on Deezer"
TIMES_AS_FAST = 4
NOTE_INPUT = """["keydown", "mouseup"].forEach(
    (name) => document.addEventListener(name, (event) => { window.acted = event.timeStamp; }, true)
)"""

Waits = dict[str, list[float]]


def run(scratch: Path) -> Iterator[Line]:
    if not any(row["key"] == "deezer" and row["downloaded"] for row in evenhand.datasets()):
        yield Line(WORK, "skipped: get the data first, with `evenhand demo --real --no-serve`")
        return
    versions: dict[str, dict[str, str]] = {"now": {}}
    if folder := release.unpack(scratch):
        versions["then"] = release.environment(folder)
    with sync_playwright() as playwright, ExitStack() as servers:
        path = chromium.find(playwright)
        if not path:
            yield Line(WORK, f"skipped: {chromium.NONE_FOUND}")
            return
        browser = chromium.launch(playwright, path)
        pages = {}
        for version, environment in versions.items():
            warehouse = _build(scratch / version, environment)
            address = servers.enter_context(serving(warehouse, **environment))
            pages[version] = browser.new_page(viewport={"width": 1440, "height": 900})
            pages[version].goto(f"{address}?audit=deezer")
            settle(pages[version])
            pages[version].evaluate(NOTE_INPUT)
        waits = _take_turns(pages)
        requests = _requests_to_hover_and_follow(pages["now"])

    for change in ("range", "attributes"):
        work = f"{WORK}: change of {change}, until every view is redrawn"
        now = statistics.median(waits["now"][change])
        if "then" in waits:
            yield ratio(work, now, "the release", statistics.median(waits["then"][change]), TIMES_AS_FAST)
        else:
            yield Line(work, f"{now:.2f} s (the release is not measured, for want of git history)")
    yield Line(
        "  requests to hover over a node, and to follow it and a group", str(requests), "0", not requests
    )


def _build(warehouse: Path, environment: dict[str, str]) -> Path:
    command = [sys.executable, "-m", "evenhand", "rank", "deezer", "--dataset", "deezer"]
    subprocess.run(
        [*command, "--warehouse", warehouse], env=os.environ | environment, check=True, capture_output=True
    )
    return warehouse


def _take_turns(pages: dict[str, Page]) -> dict[str, Waits]:
    """Makes the same changes in each version. Each is to a view not seen before, so none is cached."""
    waits: dict[str, Waits] = {version: {"range": [], "attributes": []} for version in pages}
    for last in range(60, 160, 10):
        for version, page in pages.items():
            page.bring_to_front()
            page.get_by_label("To rank").fill(str(last))
            waits[version]["range"].append(_wait(page, lambda page: page.keyboard.press("Enter")))
            waits[version]["attributes"].append(_wait(page, _tick_degree))
    return waits


def _tick_degree(page: Page) -> None:
    page.get_by_role("checkbox", name="degree", exact=True).click()


def _wait(page: Page, act: Callable[[Page], None]) -> float:
    """By the page's own clock, from the key or click to the last view drawn."""
    before = page.url
    act(page)
    page.wait_for_url(lambda url: url != before)
    return (settle(page) - page.evaluate("window.acted")) / 1000


def _requests_to_hover_and_follow(page: Page) -> int:
    page.bring_to_front()
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    page.locator("#rank-mapping [data-node]").first.click()
    page.locator("#rank-mapping .entry").first.click()
    settle(page)
    return len(sent)
