"""Every page, checked by axe-core at the smaller window, and used by keyboard alone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.serving import settle

PAGES = [
    *(f"audit=demo_{name}" for name in ("network", "lending", "shop")),
    *(f"audit=demo_experiment&tab={tab}" for tab in ("search", "compare", "history", "sql&sql=FROM+models")),
    "audit=demo_network&tab=compare",
    "audit=demo_shop&tab=items",
    *(f"page={page}" for page in ("audits", "data", "jobs", "removed", "new&form=experiment")),
]


@pytest.mark.parametrize("query", PAGES)
def test_a_page_has_no_fault_that_axe_finds_and_fits_the_window(visit, query):
    page = visit(query)
    page.set_viewport_size({"width": 1024, "height": 768})
    settle(page)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["html"][:200] for node in each["nodes"][:3]]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 1024


def test_an_audit_is_opened_regrouped_and_reported_by_keyboard_alone(visit):
    page = visit("")

    def tab_to(target, key="Tab"):
        for _ in range(80):
            page.keyboard.press(key)
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"the keyboard never reaches {target}")

    tab_to(page.get_by_role("link", name="demo_lending"))
    page.keyboard.press("Enter")
    expect(page.locator("#groups")).to_contain_text("woman · ")
    tab_to(page.get_by_role("checkbox", name="age", exact=True))
    page.keyboard.press("Space")
    expect(page.locator("#groups")).to_contain_text("2 groups")
    tab_to(page.get_by_role("button", name="Report"), "Shift+Tab")
    page.keyboard.press("Enter")
    tab_to(page.get_by_role("button", name="Download a workbook"))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "demo_lending-run-1-gender-standard.xlsx"
