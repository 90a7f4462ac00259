"""Search, Why and History lead from the whole to the stage that has the gap."""

import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser.reading import arrives, column
from tests.browser.serving import serving
from tests.staged import HIDDEN, funnel


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("stages") / "audits")
    funnel(warehouse, {"f": HIDDEN["m"], "m": HIDDEN["m"]})
    funnel(warehouse, HIDDEN)
    with serving(warehouse.folder) as served:
        yield served


@pytest.mark.parametrize("mark", ["#search-ends .dot", "#worst tbody td"])
def test_a_click_in_a_search_opens_the_group_at_its_stage(visit, mark):
    page = visit("audit=f&by=sex&tab=search")
    expect(page.locator("#worst tbody td").first).to_have_text("test")
    page.locator(mark).first.click()
    arrives(page, "stage", "test")
    expect(column(page, "size")).to_have_text(["300", "300"])


def test_why_leads_to_the_account_of_the_stage(visit):
    page = visit("audit=f&by=sex&tab=why")
    page.get_by_role("link", name="Explain that stage").first.click()
    arrives(page, "stage", "test")
    expect(page.locator("#conclusion .claims li").first).to_contain_text("At the stage “test”, of 300")


def test_history_leads_to_the_stage_that_has_worsened(visit):
    page = visit("audit=f&by=sex&tab=history")
    page.get_by_role("link", name="See that stage").first.click()
    arrives(page, "stage", "test")
    expect(page.locator("#changes-by-run")).to_contain_text("30.0%")
