"""The first release had on its first tab some views that now have a tab of their own."""

from playwright.sync_api import expect

from tests.browser.reading import open_tab


def test_a_link_that_chose_how_to_group_items_opens_them_so(visit):
    page = visit("audit=demo_shop@1&facet=provider")
    expect(page.get_by_role("textbox", name="Items by")).to_have_value("provider")


def test_explore_can_be_reached_from_such_a_link(visit):
    page = visit("audit=demo_shop@1&facet=provider")
    open_tab(page, "Explore")
    expect(page.locator("#heat-map")).to_be_visible()


def test_a_link_to_a_nodes_sources_shows_them(visit):
    page = visit("audit=demo_network@1&model=pagerank&node=p0001#node-sources")
    expect(page.locator("#node-sources")).to_be_in_viewport()
