"""From imported scores to a flow that can be traced, with no file found again."""

import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser.serving import serving, settle
from tests.warehouse.kinds.ranking.test_account import EDGES, NODES, SCORES

JOB_MILLISECONDS = 180_000


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("imported"))
    warehouse.rank("imported", edges=EDGES, nodes=NODES, scores=SCORES, sensitive="team")
    with serving(warehouse.folder) as served:
        yield served


def test_the_offer_leads_to_an_audit_whose_scores_are_traced(visit):
    page = visit("audit=imported&tab=why")
    page.get_by_role("link", name="Compute PageRank on this graph").click()
    expect(page.locator("#census")).to_contain_text("600", timeout=JOB_MILLISECONDS)
    page.get_by_role("button", name="Start the audit").click()
    page.wait_for_url(lambda url: "audit=imported_computed" in url, timeout=JOB_MILLISECONDS)
    settle(page)
    page.get_by_role("link", name="Why", exact=True).click()
    expect(page.locator("#ranking-conclusion")).to_contain_text("of the score of pagerank")
