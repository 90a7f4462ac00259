"""From an applicant tracker's workbook to an audit of its stages, with a mouse."""

import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser.serving import serving, settle
from tests.browser.test_new_audit import JOB_MILLISECONDS, answer, choose_file
from tests.pipeline.kinds.funnel.tracker import tracker_workbook


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("hiring")


@pytest.fixture(scope="module")
def address(browser, folder):
    with serving(evenhand.open(folder / "audits").folder) as served:
        yield served


def test_a_workbook_becomes_an_audit_with_its_stages_in_the_order_chosen(visit, folder):
    (folder / "export.xlsx").write_bytes(tracker_workbook(300))
    page = visit("page=new")
    choose_file(page, "Choose a file", folder / "export.xlsx")
    expect(page.locator("#prompts")).to_be_visible(timeout=JOB_MILLISECONDS)
    answer(page, "several sheets", "Applications")
    answer(page, "Does “Withdrew” count as a rejection?", "leave them out")
    page.get_by_role("button", name="Move Work Sample earlier").click()
    settle(page)
    expect(page.locator("#census li").nth(1)).to_contain_text("Work Sample", timeout=JOB_MILLISECONDS)
    page.get_by_label("Name", exact=True).fill("hiring")
    page.get_by_role("button", name="Start the audit").click()
    expect(page.locator(".findings").first).to_be_visible(timeout=JOB_MILLISECONDS)
    rows = evenhand.open(folder / "audits").sql(
        "SELECT DISTINCT position, stage FROM hiring.stages ORDER BY 1"
    )
    assert [row["stage"] for row in rows] == ["Work Sample", "Phone Screen", "Onsite", "Offer", "Hired"]
