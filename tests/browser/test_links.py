"""The page never keeps, or makes, an address with options that the server refuses together."""

import pytest
from playwright.sync_api import expect

from evenhand_dashboard.state import View
from tests.browser.reading import arrives, column, enter, parameters, shows_table
from tests.browser.serving import serving
from tests.support import applicants

LENDING = "audit=demo_lending"


def test_ranks_win_over_top_in_a_link(visit, demo):
    page = visit("audit=demo_network&top=20&ranks=11:40")
    arrives(page, "top")
    shows_table(page, demo["demo_network"].groups(ranks="11:40"))


def test_typed_ranks_replace_top(visit):
    page = visit("audit=demo_network&top=20")
    enter(page, "From rank", "5")
    arrives(page, "ranks", "5:20")
    assert "top" not in parameters(page)


@pytest.mark.parametrize("by", ["&by=gender&by=age", "&by=gender,age", ""])
def test_by_wins_over_within_in_a_link(visit, demo, by):
    page = visit(f"{LENDING}{by}&within=age&within=region")
    arrives(page, "within", "region")
    expect(column(page, "adjusted_ratio")).to_have_count(len(demo["demo_lending"].groups("gender,age")))


def test_ticking_an_attribute_takes_it_out_of_within(visit):
    page = visit(f"{LENDING}&by=gender&within=region&within=channel")
    page.get_by_role("checkbox", name="region").check()
    arrives(page, "by", "gender", "region")
    assert parameters(page)["within"] == ["channel"]


def test_a_saved_view_with_such_a_pair_opens_with_its_note(visit, warehouse):
    warehouse.classify("hiring", data=applicants(), prediction="hired")
    store = warehouse._store
    link = View.from_query("by=sex&within=sex&audit=hiring@1").link
    store.views.add("By sex", "For counsel", store.entries("hiring")[-1], link, "ana")
    with serving(warehouse.folder) as server:
        page = visit("", server)
        page.get_by_role("link", name="By sex").click()
        arrives(page, "audit", "hiring@1")
        expect(column(page, "size")).to_have_count(2)
        expect(page.locator(".saved")).to_be_visible()
