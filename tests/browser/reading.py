"""Reads numbers off a page as they are drawn, and uses its controls as a reader does."""

from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.serving import settle


def parameters(page):
    return parse_qs(urlsplit(page.url).query, keep_blank_values=True)


def arrives(page, name, *values):
    """Waits until the URL has these values for a parameter, and the views have followed."""
    page.wait_for_function(
        "([name, values]) => String(new URLSearchParams(location.search).getAll(name)) === String(values)",
        arg=[name, list(values)],
    )
    settle(page)


def choose(page, label, option):
    page.get_by_role("textbox", name=label, exact=True).click(force=True)
    page.get_by_role("option", name=option, exact=True).click()


def enter(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")


def open_tab(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("nav [aria-current=true]")).to_have_text(title)
    settle(page)


@contextmanager
def requests_of(page):
    """Gathers the addresses that the page asks for meanwhile."""
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    yield sent
    settle(page)


def column(page, field, panel="groups"):
    return page.locator(f"#{panel} .ag-cell[col-id={field}] :is(.figure > span, .entry > :last-child)")


def shows_table(page, groups):
    rows = list(groups)
    expect(column(page, "size")).to_have_text([f"{row['size']:,}" for row in rows])
    expect(column(page, "selected")).to_have_text([str(row["selected"]) for row in rows])
    shifts = pytest.approx([row["shift"] for row in rows], abs=0.0501)
    shown = column(page, "shift").all_inner_texts()
    assert [None if text == "–" else float(text.replace("−", "-")) for text in shown] == shifts


def data_of(locator, name):
    """The value of a data attribute on each of the elements."""
    return locator.evaluate_all("(elements, name) => elements.map((each) => each.dataset[name])", name)


def marks(page, panel, trace):
    """The points of a named trace of Plotly's: their data, their look, and where they are in the window."""
    return page.evaluate(
        """([panel, name]) => {
            const plot = document.querySelector(`#${panel} .js-plotly-plot`);
            return [...plot.querySelectorAll(".trace")].flatMap((drawn) => {
                const trace = (drawn.__data__[0] ?? {}).trace;
                if (trace?.name !== name) return [];
                return [...drawn.querySelectorAll("path.point, .point > path")].map((path, index) => {
                    const box = path.getBoundingClientRect();
                    const opacity = Number(path.style.opacity || 1);
                    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
                    return { ...trace.customdata?.[index], text: trace.text?.[index], opacity, ...centre };
                });
            });
        }""",
        [panel, trace],
    )


def click(page, mark):
    page.mouse.move(mark["x"], mark["y"])
    page.wait_for_selector(".hovertext")
    page.mouse.click(mark["x"], mark["y"])


def places(page, panel):
    """Where each model's mark stands, in the units of its axes."""
    return page.evaluate(
        """(panel) => document.querySelector(`#${panel} .js-plotly-plot`).data
            .filter((trace) => trace.name === "models").map((trace) => [trace.x[0], trace.y[0]])""",
        panel,
    )
