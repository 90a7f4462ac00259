"""The page of amounts and the card of controls, with a real mouse and keyboard."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import evenhand
from evenhand_pipeline.kinds.amounts.generator import generate_payroll
from evenhand_pipeline.kinds.amounts.recipe import PayrollRecipe
from tests.browser.reading import arrives, choose, column, open_tab, parameters
from tests.browser.serving import serving, settle


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("amounts") / "audits")
    recipe = PayrollRecipe(rows=800)
    warehouse.amounts("pay", data=generate_payroll(recipe)["payroll"], **recipe.audit_options)
    with serving(warehouse.folder) as served:
        yield served


def test_controls_are_chosen_by_mouse_and_keyboard_and_go_to_other_tabs(visit):
    page = visit("audit=pay")
    page.get_by_role("button", name="Choose controls").click()
    page.get_by_role("option", name="grade", exact=True).click()
    arrives(page, "controls", "grade")
    page.get_by_placeholder("Add an attribute").press_sequentially("tenu")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["tenure"])
    page.keyboard.press("ArrowDown")
    expect(page.locator("[role=option][data-combobox-selected]")).to_have_text("tenure")
    page.keyboard.press("Enter")
    arrives(page, "controls", "grade", "tenure")
    page.keyboard.press("Escape")

    page.get_by_label("Take tenure").press("ArrowDown")
    arrives(page, "controls", "grade", "tenure", "tenure^2")
    page.get_by_label("Take grade").select_option("As categories")
    arrives(page, "categorical", "grade")
    page.get_by_label("Use logs").check()
    arrives(page, "log", "1")
    expect(column(page, "adjusted_ratio").first).to_have_text(re.compile(r"0\.9\d"))

    open_tab(page, "Why")
    expect(page.get_by_label("Take tenure")).to_have_value("With its square")


def test_a_control_that_comes_to_make_the_groups_is_dropped_alone(visit):
    page = visit("audit=pay&controls=location&controls=age&controls=age^2")
    page.get_by_role("checkbox", name="location").check()
    arrives(page, "controls", "age", "age^2")
    expect(page.locator("#alert")).to_contain_text("“location” was dropped")

    choose(page, "Measure", "Median")
    arrives(page, "controls")
    assert parameters(page)["measure"] == ["median"]


def test_a_click_on_a_band_follows_its_group_in_every_view(visit):
    page = visit("audit=pay&controls=grade")
    page.locator("#quartile-bands .band-part").first.click()
    expect(page.locator(".chart-row.followed")).to_have_text([re.compile("Female")] * 2)


def test_the_page_has_no_fault_that_axe_finds_and_fits_a_phone(visit):
    page = visit("audit=pay&model=bonus&controls=grade")
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["html"][:200] for node in each["nodes"][:3]]) for each in found] == []
    page.wait_for_function("document.documentElement.scrollWidth <= 390")
