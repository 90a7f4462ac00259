import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives
from tests.browser.serving import serving


@pytest.mark.parametrize("mark", ["#search-ends .dot", "#worst tbody td"])
def test_a_click_opens_a_group_in_explore_where_it_has_the_same_size(visit, mark):
    page = visit("audit=demo_lending&by=region&tab=search&measure=fnr")
    expect(page.locator("#worst tbody th > a").first).to_have_text("gender=woman, age=60 and over")
    size = page.locator("#worst tbody td").first.inner_text()
    page.locator(mark).first.click()
    arrives(page, "by", "gender", "age")
    expect(page.locator(".ag-row.followed [col-id=size]")).to_have_text(size)


@pytest.mark.slow
def test_a_long_search_shows_its_progress_and_is_stopped_for_one_reader_alone(visit, warehouse):
    random = np.random.default_rng(0)
    columns = {f"c{number}": random.choice(["a", "b"], 8000) for number in range(120)}
    warehouse.classify("long", data=columns | {"y": random.random(8000) < 0.5}, prediction="y")
    with serving(warehouse.folder) as server:
        mine, theirs = (visit("audit=long&tab=history", server) for _ in range(2))
        for page in (mine, theirs):
            page.get_by_role("link", name="Search", exact=True).click()
        expect(mine.locator("#search")).to_contain_text("of 288,100 sets of attributes", timeout=60_000)
        mine.get_by_role("button", name="Stop").dblclick()
        expect(mine.locator("#search")).to_contain_text("The search was stopped.")
        expect(mine.locator(".findings, #worst table, #search-ends .dot")).to_have_count(0)

        done = theirs.get_by_role("progressbar").get_attribute("value")
        expect(theirs.get_by_role("progressbar")).not_to_have_attribute("value", done)
        mine.keyboard.press("Enter")  # the button has kept the focus
        expect(mine.get_by_role("progressbar")).to_be_visible()
        mine.close()
        theirs.close()
