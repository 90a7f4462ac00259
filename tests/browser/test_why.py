"""The Why tab, used with a mouse and a keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.serving import settle

NETWORK = "audit=demo_network&tab=why&model=pagerank"
DECISIONS = "audit=demo_experiment&tab=why"


def test_a_click_on_a_group_explains_it_and_a_second_lets_go(visit):
    page = visit(NETWORK)
    explained = page.locator("#ranking-conclusion .sides .entry").first
    row = page.locator("#partners .chart-row", has_text="man · age 45 and over").first
    row.click()
    expect(explained).to_have_attribute("data-name", "man · age 45 and over")
    row.click()
    expect(explained).to_have_attribute("data-name", "woman · age 45 and over")


def test_a_group_is_chosen_from_the_keyboard(visit):
    page = visit(NETWORK)
    page.get_by_label("Group to explain").first.focus()
    page.keyboard.press("ArrowDown")  # it only opens the list
    expect(page.get_by_role("option").first).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#ranking-conclusion .headline")).to_contain_text("could be chance")


def test_a_click_on_a_node_shows_who_links_to_it(visit):
    page = visit(NETWORK)
    node = page.locator("#unequal-pairs [data-node]").first
    node.click()
    expect(page.locator("#node-sources")).to_contain_text(f"link to “{node.inner_text()}”")


def test_a_claim_leads_to_its_figures(visit):
    page = visit(NETWORK)
    page.locator("#ranking-conclusion li", has_text="of the score").get_by_role("link").click()
    expect(page.locator("#score-sources")).to_be_in_viewport(ratio=0.9)


def test_a_click_on_an_attribute_shows_its_values(visit):
    page = visit(DECISIONS)
    page.locator("#controls").get_by_role("link", name="x3", exact=True).click()
    expect(page.locator("#strata .corner")).to_have_text("x3")


@pytest.mark.parametrize("query", [NETWORK, DECISIONS])
def test_axe_finds_no_fault_and_the_tab_fits_a_phone(visit, query):
    page = visit(query)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["html"][:200] for node in each["nodes"][:3]]) for each in found] == []
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_one_click_chooses_controls_and_draws_the_waterfall(visit):
    page = visit("audit=demo_pay&tab=why&by=sex")
    page.locator("#waterfall .offers").get_by_role("link", name="grade", exact=True).click()
    expect(page.locator("#waterfall .row-name:visible")).to_have_text(
        ["The whole gap", "grade", "Left unexplained"]
    )
