"""The group table's sort and filters, used with the mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives, column, open_tab
from tests.browser.serving import settle

LENDING = "audit=demo_lending"


@pytest.fixture(scope="module")
def rows(demo):
    return list(demo["demo_lending"].groups())


def filter_rates_over(page, typed):
    page.locator(".ag-header-cell[col-id=selection_rate] .ag-header-cell-filter-button").click()
    box = page.get_by_label("Filter Value")
    place = box.bounding_box()
    page.mouse.move(place["x"] + 20, place["y"] + 10, steps=8)
    page.mouse.down()
    page.mouse.up()
    page.keyboard.type(typed)
    page.wait_for_url(lambda url: "table_filter" in url)


@pytest.mark.parametrize("typed", ["45", "45%"])
def test_a_filter_takes_a_rate_as_it_is_shown(visit, rows, typed):
    page = visit(LENDING)
    filter_rates_over(page, typed)
    over = [f"{row['selection_rate']:.1%}" for row in rows if row["selection_rate"] > 0.45]
    assert 0 < len(over) < len(rows)
    expect(column(page, "selection_rate")).to_have_text(over)
    expect(page.get_by_label("Filter Value")).to_be_visible()


def test_a_sort_and_a_filter_are_in_the_link_and_survive_a_change_of_tab(visit, rows):
    page = visit(LENDING)
    page.locator(".ag-header-cell[col-id=size] .ag-header-cell-text").click()
    arrives(page, "table_sort", "size")
    filter_rates_over(page, "45")
    page.keyboard.press("Escape")
    sizes = [f"{size:,}" for size in sorted(row["size"] for row in rows if row["selection_rate"] > 0.45)]
    open_tab(page, "History")
    open_tab(page, "Explore")
    expect(column(page, "size")).to_have_text(sizes)
    shared = visit(page.url.partition("?")[2])
    expect(column(shared, "size")).to_have_text(sizes)
    shared.get_by_role("button", name="Clear them").click()
    expect(column(shared, "size")).to_have_count(len(rows))


@pytest.mark.parametrize("audit", ["demo_lending", "demo_network"])
def test_a_phone_shows_the_finding_and_the_tables_measure(visit, audit):
    page = visit(f"audit={audit}")
    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator(".ag-header-cell").first).to_have_attribute("col-id", "label")
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(page.locator(".findings > li").first).to_be_in_viewport(ratio=1)
    ratio = column(page, "ratio").first.bounding_box()
    assert ratio["x"] + ratio["width"] <= 390
    expect(page.locator("#groups .scrolls")).to_be_visible()


def test_each_of_many_attributes_can_be_reached(served):
    people = {f"question {number}": ["a", "b"] * 30 for number in range(40)} | {"prediction": [0, 1, 1] * 20}
    page = served(data=people)
    page.get_by_role("link", name="Show all 40 attributes").click()
    page.get_by_role("checkbox", name="question 39").check()
    expect(page.locator(".ag-header-cell[col-id=label]")).to_contain_text("question 39")
