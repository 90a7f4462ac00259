"""How long a reader waits, in Chromium, on Deezer."""

import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import evenhand
from benchmarks.timing import Line
from tests.browser import chromium
from tests.browser.serving import serving, settle

NOTE_INPUT = """["keydown", "mouseup"].forEach(
    (name) => document.addEventListener(name, (event) => { window.acted = event.timeStamp; }, true)
)"""


def run(scratch: Path) -> Iterator[Line]:
    if not any(row["key"] == "deezer" and row["downloaded"] for row in evenhand.datasets()):
        yield Line(
            "Dashboard on Deezer", "skipped: get the data first, with `evenhand demo --real --no-serve`"
        )
        return
    evenhand.open(scratch).rank("deezer", dataset="deezer")
    with sync_playwright() as playwright, serving(scratch) as address:
        if not (path := chromium.find(playwright)):
            yield Line("Dashboard on Deezer", f"skipped: {chromium.NONE_FOUND}")
            return
        page = chromium.launch(playwright, path).new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{address}?audit=deezer")
        settle(page)
        page.evaluate(NOTE_INPUT)
        box = page.get_by_label("To rank")
        ranges, attributes = [], []
        # Each step is a view not seen before, so no answer comes from a cache.
        for last in range(60, 160, 10):
            box.fill(str(last))
            ranges.append(_wait(page, lambda: box.press("Enter")))
            attributes.append(_wait(page, page.get_by_role("checkbox", name="degree", exact=True).click))
        for change, waits in (("range", ranges), ("attributes", attributes)):
            yield Line(
                f"Dashboard on Deezer: change of {change}, until every view is redrawn",
                f"{statistics.median(waits):.2f} s",
            )


def _wait(page: Page, act: Callable[[], None]) -> float:
    """By the page's own clock, from the key or click to the last view drawn."""
    before = page.url
    act()
    page.wait_for_url(lambda url: url != before)
    return (settle(page) - page.evaluate("window.acted")) / 1000
