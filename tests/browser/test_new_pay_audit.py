"""From a payroll workbook to an audit of pay, with a mouse."""

import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser.serving import serving
from tests.browser.test_new_audit import JOB_MILLISECONDS, answer, choose_file
from tests.pipeline.kinds.amounts.test_interview import PAYROLL
from tests.spreadsheets import workbook


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pay")


@pytest.fixture(scope="module")
def address(browser, folder):
    with serving(evenhand.open(folder / "audits").folder) as served:
        yield served


def test_a_workbook_becomes_an_audit_of_total_pay_for_full_time(visit, folder):
    (folder / "payroll.xlsx").write_bytes(workbook(Payroll=PAYROLL))
    page = visit("page=new")
    choose_file(page, "Choose a file", folder / "payroll.xlsx")
    expect(page.locator("#prompts")).to_be_visible(timeout=JOB_MILLISECONDS)
    answer(page, "added up", "Yes, add them up")
    answer(page, "work different hours", "Scale it to full time")
    expect(page.locator("#census")).to_contain_text("for full time", timeout=JOB_MILLISECONDS)
    page.get_by_role("button", name="Start the audit").click()
    expect(page.locator(".findings").first).to_be_visible(timeout=JOB_MILLISECONDS)
    rows = evenhand.open(folder / "audits").sql("SELECT amount FROM payroll.amounts WHERE model = 'total'")
    expected = (PAYROLL["Annual salary"] + PAYROLL["Bonus"].fillna(0)) / PAYROLL["FTE"]
    assert sorted(row["amount"] for row in rows) == pytest.approx(sorted(expected))
