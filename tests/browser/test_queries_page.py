"""The page of a log of ranked lists, with a real mouse and keyboard."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import evenhand
from tests.browser.reading import arrives, choose, column, data_of, enter, parameters, requests_of
from tests.browser.serving import serving, settle

WOMEN = '["woman"]'


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("queries") / "audits")
    files = evenhand.generate_searches(warehouse.folder.parent / "data", rows=3000)
    warehouse.queries("log", **files, score=["live", "new"], relevance="relevance", sensitive="gender")
    return warehouse


@pytest.fixture(scope="module")
def address(browser, audit):
    with serving(audit.folder) as served:
        yield served


def opened(page):
    return page.locator("#one-query h3").inner_text().split("“")[1].split("”")[0]


def test_a_top_that_is_a_share_changes_the_table(visit, audit):
    page = visit("audit=log")
    enter(page, "Top", "20%")
    arrives(page, "top", "20%")
    expected = [f"{row['selected']:,}" for row in audit["log"].groups("gender", top="20%")]
    expect(column(page, "selected")).to_have_text(expected)


def test_a_top_that_is_refused_stays_in_its_box_to_be_mended(visit):
    page = visit("audit=log")
    enter(page, "Top", "ten")
    expect(page.locator("#alert")).to_contain_text("give a whole number")
    expect(page.get_by_role("textbox", name="Top", exact=True)).to_have_value("ten")


def test_hovering_over_a_position_gives_the_counts_of_its_download(visit):
    page = visit("audit=log")
    with page.expect_download() as download:
        page.locator("#positions .download").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    first = next(row for row in rows if row["gender"] == "woman")
    position = page.locator(f"#positions .chart-row[data-group='{WOMEN}'] .position").first
    position.scroll_into_view_if_needed()  # first, since a scroll hides the tip a frame later
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    position.hover()
    expect(page.locator("#tip")).to_contain_text(
        f"Holds {float(first['held']):.0f} of {first['places']} places"
    )


def test_a_click_on_a_position_follows_its_group_into_the_query_with_no_request(visit):
    page = visit("audit=log")
    with requests_of(page) as sent:
        page.locator(f"#positions .chart-row[data-group='{WOMEN}'] .position").first.click()
        arrives(page, "group", WOMEN)
    assert (sent, set(data_of(page.locator(".candidate:not(.faded)"), "group"))) == ([], {WOMEN})


def test_a_click_on_a_candidate_finds_them_in_both_lists(visit):
    page = visit("audit=log")
    row = page.locator(".candidate").first
    row.click()
    arrives(page, "candidate", row.get_attribute("data-candidate"))
    expect(page.locator("#one-query .boxes .followed")).to_have_count(2)


def test_the_keyboard_steps_through_the_most_skewed_and_back(visit):
    page = visit("audit=log")
    first = opened(page)
    page.get_by_role("link", name="Less skewed").focus()
    for place in (2, 3):
        page.keyboard.press("Enter")
        expect(page.locator(".stepper")).to_contain_text(f"{place} of ")
    page.keyboard.press("Shift+Tab")
    for place in (2, 1):
        page.keyboard.press("Enter")
        expect(page.locator(".stepper")).to_contain_text(f"{place} of ")
    assert parameters(page)["query"] == [first]


def test_part_of_a_name_leads_to_a_query_and_its_link_opens_it_again(visit):
    page = visit("audit=log")
    enter(page, "Find a query by name", opened(page)[1:])
    suggestion = page.locator(".suggested a").last
    name = suggestion.inner_text()
    suggestion.click()
    arrives(page, "query", name)
    assert opened(visit(page.url.partition("?")[2])) == name


def test_a_list_is_set_beside_its_pool(visit):
    page = visit("audit=log")
    choose(page, "Beside", "Its pool")
    expect(page.locator("#one-query .part .entry")).to_contain_text(["man", "woman"])


@pytest.mark.parametrize(
    ("query", "width"),
    [
        ("", 1024),
        ("&model=live&by=gender&by=region", 1440),
        ("&query=1", 1024),
        ("&tab=compare", 1024),
        ("", 390),
    ],
)
def test_axe_finds_no_fault_and_the_page_fits_the_window(visit, query, width):
    page = visit(f"audit=log{query}")
    page.set_viewport_size({"width": width, "height": 768})
    settle(page)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["html"][:200] for node in each["nodes"][:3]]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
