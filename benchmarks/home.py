"""How long Home takes in Chromium with 5 audits and with 500, and what its server then holds."""

import os
import shutil
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

import evenhand
from benchmarks.timing import Line
from evenhand._api.demo import build_demo
from evenhand_warehouse.store.folder import Store
from tests.browser import chromium
from tests.browser.serving import serving, settle
from tests.many_audits import multiply

FEW = 5
MANY = 500
ROUNDS = 3
MOST_TIMES_SLOWER = 2
WINDOW = {"width": 1440, "height": 900}

# The page's clock, once it has cards and none in sight is waiting for its lead.
LEADS_IN_SIGHT = """() => {
    const cards = [...document.querySelectorAll(".audit")];
    const waits = (card) => card.hasAttribute("aria-busy") && card.getBoundingClientRect().top < innerHeight;
    return cards.length > 0 && !cards.some(waits) && performance.now();
}"""


@dataclass(frozen=True)
class Visits:
    """The seconds of a new server's first visit and of its second, and what it then holds."""

    cold: float
    warm: float
    held: str


def run(scratch: Path) -> Iterator[Line]:
    folders = _warehouses(scratch)
    with sync_playwright() as playwright:
        if not (path := chromium.find(playwright)):
            yield Line("Home", f"skipped: {chromium.NONE_FOUND}")
            return
        browser = chromium.launch(playwright, path)
        few, many = [], []
        for _ in range(ROUNDS):  # they take turns, so that a busy spell slows them alike
            few.append(_visit(browser, folders[FEW]))
            many.append(_visit(browser, folders[MANY]))
        yield _line("a new server", [each.cold for each in few], [each.cold for each in many])
        yield _line("a second visit", [each.warm for each in few], [each.warm for each in many])
        yield Line(f"  its server with {FEW} audits", few[-1].held)
        yield Line(f"  its server with {MANY} audits", many[-1].held)

        with serving(folders[MANY]) as address, browser.new_page(viewport=WINDOW) as page:
            page.set_default_timeout(600_000)
            page.goto(f"{address}?sort=finding")
            page.wait_for_selector(".audit")
            yield Line(
                f"Home sorted by finding, until all {MANY} are worked out", f"{settle(page) / 1000:.1f} s"
            )
            yield Line("  its server", _held_by_the_server_of(folders[MANY]))


def _warehouses(scratch: Path) -> dict[int, Path]:
    """The demo's audits, copied in turn. Each copy is a run of its own, and shares no answer."""
    demo = evenhand.open(scratch / "demo")
    build_demo(demo, real=False)
    folders = {}
    for total in (FEW, MANY):
        folders[total] = shutil.copytree(demo.folder, scratch / f"audits-{total}")
        multiply(Store(folders[total]), total)
    return folders


def _visit(browser: Browser, folder: Path) -> Visits:
    with serving(folder) as address, browser.new_page(viewport=WINDOW) as page:
        cold = _seconds_to_open(page, address)
        warm = _seconds_to_open(page, address)
        return Visits(cold, warm, _held_by_the_server_of(folder))


def _seconds_to_open(page: Page, address: str) -> float:
    page.goto(address)
    drawn = page.wait_for_function(LEADS_IN_SIGHT).json_value()
    settle(page)
    return float(drawn) / 1000


def _line(when: str, few: list[float], many: list[float]) -> Line:
    with_few, with_many = statistics.median(few), statistics.median(many)
    times = with_many / with_few
    return Line(
        f"Home with {MANY} audits, {when}, until the leads in sight are drawn",
        f"{times:.2f}× its time with {FEW} ({with_many:.2f} s; {with_few:.2f} s)",
        f"{MOST_TIMES_SLOWER}×",
        times <= MOST_TIMES_SLOWER,
    )


def _held_by_the_server_of(folder: Path) -> str:
    """Its threads, open files and peak memory, as Linux gives them for a child of this process."""
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    if not children.exists():
        return "not measured: this system does not list a process's children"
    processes = [Path("/proc", child) for child in children.read_text().split()]
    [server] = [each for each in processes if bytes(folder) in (each / "cmdline").read_bytes().split(b"\0")]
    status = dict(line.split(":", 1) for line in (server / "status").read_text().splitlines())
    megabytes = int(status["VmHWM"].split()[0]) * 1024 / 1e6
    files = len(list((server / "fd").iterdir()))
    return f"{int(status['Threads'])} threads, {files} open files, {megabytes:,.0f} MB at its peak"
