"""From a search log to a finding, with a mouse."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser.serving import serving, settle
from tests.browser.test_new_audit import JOB_MILLISECONDS, choose_file, drop


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("searches")


@pytest.fixture(scope="module")
def address(browser, folder):
    with serving(evenhand.open(folder / "audits").folder) as served:
        yield served


@pytest.fixture(scope="module")
def files(folder):
    return evenhand.generate_searches(folder, rows=3000)


def with_both_files(visit, files):
    page = visit("page=new")
    choose_file(page, "Choose a file", files["results"])
    expect(page.locator("#prompts")).to_be_visible(timeout=JOB_MILLISECONDS)
    drop(page, files["subjects"], page.locator(".prompt[data-drop]"))
    expect(page.locator("#census")).to_contain_text("3,000 rows", timeout=JOB_MILLISECONDS)
    return page


def test_people_are_counted_before_the_job_starts(visit, files):
    people = len(pd.read_csv(files["subjects"]))
    expect(with_both_files(visit, files).locator("#census")).to_contain_text(f"{people} different people")


def test_a_log_becomes_an_audit_with_its_remedy(visit, files, folder):
    page = with_both_files(visit, files)
    page.get_by_label("try a remedy").select_option("detgreedy")
    settle(page)
    page.get_by_label("Name", exact=True).fill("searches")
    page.get_by_role("button", name="Start the audit").click()
    expect(page.locator(".findings").first).to_be_visible(timeout=JOB_MILLISECONDS)
    models = evenhand.open(folder / "audits")["searches"].models
    assert [label.partition(":")[0] for label in models] == ["live", "new", "detgreedy"]
