"""A ranking's network, and the screen that it shares with the other views."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.reading import arrives
from tests.browser.serving import settle

DEMO = "audit=demo_network&model=pagerank&base=inform"


@pytest.fixture(scope="module")
def best(demo):
    """The ids of the first two under PageRank."""
    sql = "SELECT id FROM demo_network.positions WHERE model = 'pagerank' ORDER BY rank LIMIT 2"
    return [row["id"] for row in demo.sql(sql)]


def vertex(page, node):
    return page.locator(f'#network .vertex[data-node="{node}"]')


def ids(marks):
    return set(marks.evaluate_all("marks => marks.map((mark) => mark.dataset.node)"))


def choose_picture(page, title, name):
    page.locator("#network header").get_by_text(title, exact=True).click()
    arrives(page, "picture", name)


def test_a_node_is_followed_in_the_mapping_with_no_request_for_a_panel(visit, best):
    page = visit(DEMO)
    asked = []
    page.on("request", lambda request: "panels.json" in request.url and asked.append(request.url))
    vertex(page, best[0]).click()
    arrives(page, "node", best[0])
    assert (ids(page.locator("#rank-mapping .node.followed")), asked) == ({best[0]}, [])


def test_hovering_in_the_mapping_shows_all_of_a_nodes_links(visit, demo, best):
    page = visit(DEMO)
    page.locator(f'#rank-mapping [data-node="{best[0]}"]').first.hover()
    linked = set()
    for edge in demo.sql(f"FROM demo_network.edges WHERE '{best[0]}' IN (source, target)"):
        linked |= {edge["source"], edge["target"]} - {best[0]}
    assert ids(page.locator("#network .partner")) == linked & ids(page.locator("#network .vertex"))


def test_a_followed_node_leads_to_where_its_score_comes_from(visit, best):
    page = visit(DEMO)
    vertex(page, best[1]).click()
    page.get_by_role("button", name="Where its score comes from").click()
    expect(page.locator("#network .receiver")).to_contain_text(f"{best[1]}rank 2")


def test_a_click_on_a_source_shows_the_sources_of_that(visit):
    page = visit(DEMO)
    choose_picture(page, "One node", "sources")
    source = page.locator("#network .members .disc").first
    node = source.get_attribute("data-node")
    source.click()
    expect(page.locator("#network .receiver b")).to_have_text(node)


def test_back_returns_to_the_sources_of_the_node_before(visit, best):
    page = visit(f"{DEMO}&picture=sources&node={best[1]}")
    page.locator("#network .members .disc").first.click()
    expect(page.locator("#network .receiver b")).not_to_have_text(best[1])
    page.go_back()
    expect(page.locator("#network .receiver b")).to_have_text(best[1])


def test_a_groups_circle_follows_it_in_the_other_views(visit):
    page = visit(DEMO)
    choose_picture(page, "Groups", "groups")
    circle = page.locator("#network .vertex").first
    circle.click()
    followed = page.locator("#group-shift .chart-row.followed")
    expect(followed).to_have_attribute("data-group", circle.get_attribute("data-group"))


def test_the_picture_is_chosen_from_the_keyboard(visit):
    page = visit(DEMO)
    page.get_by_role("button", name="How to read Network").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#network .of-groups")).to_be_visible()


def test_enlarged_it_names_its_nodes(visit, best):
    page = visit(DEMO)
    page.get_by_role("button", name="Enlarge Network").click()
    expect(vertex(page, best[0]).get_by_text(best[0])).to_be_visible()


@pytest.mark.parametrize("picture", ["nodes", "groups", "sources"])
def test_axe_finds_no_fault_in_a_picture(visit, best, picture):
    page = visit(f"{DEMO}&picture={picture}&node={best[0]}")
    found = Axe().run(page, context="#network").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in found] == []


def test_the_mapping_is_the_largest_of_the_views_that_share_the_first_screen(visit):
    page = visit("audit=demo_network")
    names = [
        "findings",
        "rank-mapping",
        "selection",
        "attributes",
        "network",
        "group-proportion",
        "group-shift",
    ]
    boxes = {name: page.locator(f"#{name}").bounding_box() for name in names}
    largest = max(boxes, key=lambda name: boxes[name]["width"] * boxes[name]["height"])
    out_of_sight = [name for name, box in boxes.items() if box["y"] + 0.8 * box["height"] > 900]
    assert (largest, out_of_sight) == ("rank-mapping", [])


@pytest.mark.parametrize("picture", ["nodes", "sources"])
def test_the_page_fits_a_phone(visit, picture):
    page = visit(f"{DEMO}&picture={picture}")
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
