"""The adverse-impact tests under a table of decisions."""

import pytest
from playwright.sync_api import expect

import evenhand
from tests.browser.reading import arrives
from tests.browser.serving import serving
from tests.support import people_from

JOBS = 60


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("tests") / "audits")
    counts = [(sex, f"<b>{job}", 4, hired) for job in range(JOBS) for sex, hired in (("f", 1), ("m", 3))]
    warehouse.classify("jobs", data=people_from(["sex", "job"], counts), prediction="hired", sensitive="sex")
    with serving(warehouse.folder) as served:
        yield served


def test_the_tests_are_under_the_groups_and_the_strata_take_no_room_unasked(visit):
    page = visit("audit=jobs")
    expect(page.locator("#adverse-impact tbody td")).to_have_text(["0.33", "60", "−10.95", "< 0.001"])
    expect(page.locator("#every-stratum")).to_be_hidden()


def test_the_pages_of_strata_reach_the_last(visit):
    page = visit("audit=jobs&within=job")
    page.locator("#every-stratum").get_by_role("link", name="Next").click()
    arrives(page, "strata_page", "2")
    expect(page.locator("#every-stratum tbody th")).to_have_text([f"<b>{job}" for job in range(50, JOBS)])
