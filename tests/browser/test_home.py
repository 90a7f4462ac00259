"""Home, with a real mouse and keyboard."""

import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import evenhand
from tests.browser.serving import serving, settle
from tests.many_audits import multiply
from tests.support import PASSWORD, people_from

MARKUP = "<img src=x>"
AUDITS = 30


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("home") / "audits")

    def build(name, counts):
        warehouse.classify(name, data=people_from(["team"], counts), prediction="hired", sensitive="team")

    build("loans", [(MARKUP, 200, 40), ("blue", 200, 100)])
    multiply(warehouse._store, AUDITS - 2)
    build("interviews", [("red", 25, 7), ("blue", 25, 11)])
    warehouse.rank("queue", scores={"urgency": [3.0, 2.0, 1.0]})
    return warehouse.folder


@pytest.fixture(scope="module")
def address(browser, folder):
    with serving(folder) as served:
        yield served


def names(page):
    return page.locator(".audit h2")


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def parameters(page):
    return parse_qs(urlsplit(page.url).query)


def test_a_click_on_the_chart_opens_the_evidence(visit):
    page = visit("")
    chart = card(page, "loans").locator(".gap-bars")
    expect(chart.locator(".gap-side")).to_have_text([f"{MARKUP}20.0%", "blue50.0%"])
    chart.click()
    expect(page.locator("#groups .ag-row.followed")).to_contain_text(MARKUP)
    expect(page.locator("#groups .ag-row.followed")).to_contain_text("20.0%")


def test_the_keyboard_searches_filters_and_sorts_and_the_link_keeps_it(visit):
    page = visit("")
    page.get_by_role("link", name="New audit").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.type("copy_2")
    for choice in ("C", "More", "Old"):
        page.keyboard.press("Tab")
        page.keyboard.type(choice)
    expected = [*(f"copy_{number}" for number in range(27, 19, -1)), "copy_2"]
    expect(names(page)).to_have_text(expected)
    expect(page.get_by_label("Sort by")).to_be_focused()

    shared = visit(urlsplit(page.url).query)
    expect(names(shared)).to_have_text(expected)
    expect(shared.get_by_label("Search")).to_have_value("copy_2")
    expect(shared.get_by_label("Finding", exact=True)).to_have_value("gap")


def test_back_undoes_a_whole_search(visit):
    page = visit("")
    page.get_by_label("Search").press_sequentially("queue")
    expect(names(page)).to_have_text(["queue"])
    page.go_back()
    expect(names(page)).to_have_count(12)
    expect(page.get_by_label("Search")).to_have_value("")


def test_a_filter_of_findings_goes_through_every_audit(visit):
    page = visit("finding=gap")
    expect(page.locator("#audit-list [role=status]")).to_have_text(f"1 to 12 of {AUDITS - 2} audits.")


def test_a_search_that_finds_nothing_leads_back(visit):
    page = visit("find=nothing")
    page.get_by_role("link", name="Show all audits").click()
    expect(names(page)).to_have_count(12)


def test_a_new_search_starts_on_its_first_page(visit):
    page = visit("")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
    page.get_by_label("Search").press_sequentially("copy")
    expect(page.locator(".pager")).to_contain_text("Page 1 of 3")
    assert parameters(page) == {"find": ["copy"]}


def test_back_from_an_audit_returns_to_its_card(visit):
    page = visit("")
    last = names(page).last
    name = last.inner_text()
    last.get_by_role("link").click()
    expect(page.locator(".audit-name h1")).to_have_text(name)
    settle(page)
    page.go_back()
    expect(card(page, name)).to_be_in_viewport()


def test_a_double_click_removes_one_audit_and_keeps_the_search(visit):
    page = visit("find=copy_1&sort=name")
    before = names(page).all_inner_texts()
    page.get_by_role("button", name="Remove copy_1", exact=True).dblclick()
    expect(names(page)).to_have_text(before[1:])
    page.get_by_role("button", name="Undo").click()
    expect(names(page)).to_have_text(before)


def test_the_download_is_of_the_search(visit):
    page = visit("")
    page.get_by_label("Search").press_sequentially("loans")
    expect(names(page)).to_have_text(["loans"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 2


@pytest.mark.parametrize("width", [1440, 1024, 390])
def test_it_fits_the_window_and_axe_finds_nothing(visit, width):
    page = visit("")
    page.set_viewport_size({"width": width, "height": 800})
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_viewer_reads_the_leads_and_can_remove_nothing(browser, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "audits")
    evenhand.open(copy)._store.accounts.add("vi", "viewer", PASSWORD)
    with serving(copy) as served, browser.new_context() as context:
        page = context.new_page()
        page.goto(served)
        page.get_by_label("Name").fill("vi")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(card(page, "loans")).to_contain_text("More than chance")
        expect(page.get_by_role("button", name="Remove")).to_have_count(0)
