"""A click on any mark of a group follows it in every view, and another lets it go."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives, column, data_of, open_tab, requests_of
from tests.browser.serving import settle

WOMEN = '["woman"]'
LENDING = "audit=demo_lending&by=gender"
NETWORK = "audit=demo_network&by=gender"


def mark_of_women(page, selector):
    return page.locator(f"{selector}[data-group='{WOMEN}']").first


@pytest.mark.parametrize(
    ("query", "selector"),
    [
        (LENDING, "#dots .chart-row"),
        (LENDING, "#confusion .matrix"),
        (NETWORK, "#group-proportion .share"),
        (NETWORK, "#rank-mapping .entry"),
        (NETWORK, "#group-shift .entry"),
    ],
)
def test_a_click_follows_a_group_and_another_lets_go_with_no_request(visit, query, selector):
    page = visit(query)
    with requests_of(page) as sent:
        mark_of_women(page, selector).click()
        arrives(page, "group", WOMEN)
        expect(page.locator(".ag-row.followed [col-id=label]")).to_contain_text("woman")
        assert set(data_of(page.locator(".followed[data-group]"), "group")) == {WOMEN}
        mark_of_women(page, selector).click()
        arrives(page, "group")
        expect(page.locator(".followed, .faded")).to_have_count(0)
    assert sent == []


def test_a_click_between_a_lines_points_follows_its_group(served):
    scores = [1, 2] * 40 + [1, 1, 1, 2] * 20
    page = served(data={"team": ["a"] * 80 + ["b"] * 80, "score": scores}, threshold=2)
    line = page.locator("#distributions .trace[data-group='[\"b\"]'] .js-line")
    line.scroll_into_view_if_needed()
    place = line.evaluate(
        """(line) => {
            const along = line.getPointAtLength(line.getTotalLength() / 4);
            const { x, y } = along.matrixTransform(line.getScreenCTM());
            return [x, y];
        }"""
    )
    page.mouse.click(*place)
    arrives(page, "group", '["b"]')


def test_a_followed_row_is_scrolled_into_sight(visit, demo):
    last = list(demo["demo_lending"].groups("gender,age,region"))[-1]
    key = json.dumps([last["gender"], last["age"], last["region"]], separators=(",", ":"))
    page = visit("audit=demo_lending&by=gender&by=age&by=region")
    page.locator(f"#dots .chart-row[data-group='{key}']").click()
    arrives(page, "group", key)
    page.locator("#groups").scroll_into_view_if_needed()
    expect(page.locator(".ag-row.followed").first).to_be_in_viewport()


def test_a_group_stays_followed_on_another_tab_until_it_is_let_go(visit):
    page = visit(LENDING)
    column(page, "label").last.click()
    arrives(page, "group", WOMEN)
    open_tab(page, "History")
    page.get_by_role("button", name="Stop following").click()
    arrives(page, "group")


def test_a_group_keeps_its_colour_under_a_filter(visit):
    def colour(page):
        settle(page)
        return mark_of_women(page, "#dots .chart-row").get_attribute("style")

    assert colour(visit(f"{LENDING}&where=gender=woman")) == colour(visit(LENDING))
