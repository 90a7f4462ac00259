"""The page of a funnel, with a real mouse and keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import evenhand
from tests.browser.reading import arrives, choose, column, open_tab, parameters
from tests.browser.serving import serving, settle
from tests.warehouse.kinds.funnel.conftest import TEAL, of_counts

PROMOTION = 'it\'s <b>"up"</b> & 100%'
BLACK = '["Black"]'


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("funnel") / "audits")
    stages = ["exam", PROMOTION]
    warehouse.funnel("teal", data=of_counts(TEAL, stages), stages=stages, sensitive="race")
    with serving(warehouse.folder) as served:
        yield served


def heading(page, stage):
    return page.locator("#funnel thead").get_by_role("button", name=stage)


def test_a_click_on_a_stage_selects_it_and_another_in_the_same_place_lets_it_go(visit):
    page = visit("audit=teal")
    box = heading(page, PROMOTION).bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    arrives(page, "stage", PROMOTION)
    expect(column(page, "size")).to_have_text(["26", "206"])
    expect(page.get_by_role("textbox", name="Stage", exact=True)).to_have_value(PROMOTION)
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    arrives(page, "stage")
    expect(column(page, "size")).to_have_text(["48", "259"])


def test_the_chart_stays_put_when_letting_go_brings_more_findings(visit):
    page = visit("audit=teal&stage=exam")
    before = heading(page, "exam").bounding_box()["y"]
    heading(page, "exam").click()
    arrives(page, "stage")
    expect(page.locator("#funnel-findings")).to_contain_text("more finding")
    assert heading(page, "exam").bounding_box()["y"] == pytest.approx(before, abs=2)


def test_the_keyboard_selects_a_stage_and_keeps_its_place(visit):
    page = visit("audit=teal")
    heading(page, "exam").press("Enter")
    arrives(page, "stage", "exam")
    expect(page.locator("#funnel [aria-pressed=true]:focus")).to_contain_text("exam")


def test_a_click_on_a_cell_follows_its_group_at_its_stage(visit):
    page = visit("audit=teal")
    page.locator(f"#funnel td[data-stage=exam][data-of-group='{BLACK}']").click()
    arrives(page, "stage", "exam")
    expect(page.locator("#groups .ag-row.followed .ag-cell[col-id=selected]")).to_have_text("26")


def test_a_click_on_a_group_follows_it_and_selects_no_stage(visit):
    page = visit("audit=teal")
    page.locator("#funnel tbody th").get_by_role("button", name="Black").click()
    arrives(page, "group", BLACK)
    assert "stage" not in parameters(page)


def test_a_stage_that_is_chosen_on_another_tab_holds_on_explore(visit):
    page = visit("audit=teal&tab=history")
    choose(page, "Stage", "exam")
    arrives(page, "stage", "exam")
    open_tab(page, "Explore")
    expect(heading(page, "exam")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(("query", "width"), [("", 1440), (f"&stage=exam&group={BLACK}", 390)])
def test_axe_finds_nothing_and_the_page_fits(visit, query, width):
    page = visit(f"audit=teal{query}")
    page.set_viewport_size({"width": width, "height": 768})
    settle(page)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["html"][:200] for node in each["nodes"][:3]]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
