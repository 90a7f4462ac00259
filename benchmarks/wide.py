"""How long Explore takes to open, in Chromium, on a table of 10 attributes and on one of 300."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import evenhand
from benchmarks.timing import Line
from tests.browser import chromium
from tests.browser.serving import serving, settle

ROWS = 20_000
NARROW = 10
WIDE = 300
KINDS = ("decisions", "ranking")
OPENINGS = 3  # each is of a run of its own, so no answer comes from a cache
PATIENCE = 240_000  # in milliseconds, so that a slow opening is timed and not given up


def run(scratch: Path) -> Iterator[Line]:
    for _ in range(OPENINGS + 1):
        build(scratch)
    with sync_playwright() as playwright, serving(scratch) as address:
        if not (path := chromium.find(playwright)):
            yield Line("Opening a wide table", f"skipped: {chromium.NONE_FOUND}")
            return
        browser = chromium.launch(playwright, path)
        for kind in KINDS:
            waits: dict[int, list[float]] = {NARROW: [], WIDE: []}
            for number in range(1, OPENINGS + 2):
                for width, of_this_width in waits.items():
                    of_this_width.append(_wait(browser, f"{address}?audit={kind}-{width}@{number}"))
            # The first opening also pays for the server's imports.
            narrow = statistics.median(waits[NARROW][1:])
            wide = statistics.median(waits[WIDE][1:])
            yield Line(
                f"Opening Explore on {ROWS:,} rows, {kind}: {WIDE} attributes against {NARROW}",
                f"{wide:.2f} s against {narrow:.2f} s",
            )


def build(folder: Path) -> None:
    """Adds a run to an audit of each kind and width."""
    warehouse = evenhand.open(folder)
    for width in (NARROW, WIDE):
        random = np.random.default_rng(0)
        score = random.random(ROWS)
        people = {"id": np.arange(ROWS), "score": score, **_attributes(width, random)}
        warehouse.rank(f"ranking-{width}", scores=people, score="score", sensitive="sex")
        people["repaid"] = random.random(ROWS) < score
        warehouse.classify(
            f"decisions-{width}", data=people, score="score", threshold=0.5, label="repaid", sensitive="sex"
        )


def _attributes(count: int, random: np.random.Generator) -> dict[str, Any]:
    """Returns sex, and then amounts and categories by turns."""
    columns: dict[str, Any] = {"sex": random.choice(["female", "male"], ROWS)}
    for number in range(1, count):
        if number % 2:
            columns[f"amount_{number}"] = random.lognormal(3, 1, ROWS).round(1)
        else:
            columns[f"category_{number}"] = random.choice(list("abcde"), ROWS)
    return columns


def _wait(browser: Browser, link: str) -> float:
    """By the page's own clock, from following the link to the last view drawn."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE)
    page.goto(link)
    page.wait_for_selector("#groups .ag-row")
    seconds = float(settle(page)) / 1000
    page.close()
    return seconds
