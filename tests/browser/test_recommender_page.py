import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives, choose, column, open_tab

DEMO = "audit=demo_shop"


def bars(page, panel):
    """The first bar of each row, by the row's name."""
    names = page.locator(f"#{panel} .row-name").all_inner_texts()
    figures = page.locator(f"#{panel} .bar:first-child").all_inner_texts()
    return {name: float(figure.rstrip("%")) / 100 for name, figure in zip(names, figures, strict=True)}


def exposures(items, facet):
    return pytest.approx({row[facet]: row["exposure_share"] for row in items}, abs=6e-4)


def test_the_views_show_the_audits_numbers_and_follow_the_model(visit, demo):
    audit, page = demo["demo_shop"], visit(DEMO)
    choose(page, "Model", "more tail")
    arrives(page, "model", "more tail")
    rows = list(audit.groups(model="more tail"))
    assert [float(text) for text in column(page, "ndcg").all_inner_texts()] == pytest.approx(
        [row["ndcg"] for row in rows], abs=6e-4
    )
    assert page.locator("#heat-map td > *").all_inner_texts() == column(page, "ndcg").all_inner_texts()


@pytest.mark.parametrize("facet", ["popularity", "category"])
def test_the_items_tab_shows_the_audits_exposure(visit, demo, facet):
    page = visit(f"{DEMO}&tab=items&model=more tail")
    assert bars(page, f"exposure-{facet}") == exposures(
        demo["demo_shop"].items(facet, model="more tail"), facet
    )


def test_the_least_exposed_provider_comes_first(visit, demo):
    page = visit(f"{DEMO}&tab=items")
    least = min(row["exposure_share"] for row in demo["demo_shop"].items("provider"))
    assert next(iter(bars(page, "exposure-provider").values())) == pytest.approx(least, abs=6e-5)


def test_a_cell_of_the_heat_map_becomes_the_group_whose_lists_are_shown(visit, demo):
    page = visit(DEMO)
    choose(page, "Cross", "device")
    arrives(page, "cross", "device")
    page.locator("#heat-map td > *").first.click()
    arrives(page, "by", "device", "age")
    open_tab(page, "Items")
    expected = demo["demo_shop"].items("category", where=["device=computer", "age=18 to 29"])
    assert bars(page, "shown-and-chosen") == exposures(expected, "category")
    expect(page.get_by_role("textbox", name="Users")).to_have_value("computer · age 18 to 29")


def test_search_opens_on_the_planted_group(visit):
    page = visit(f"{DEMO}&tab=search")
    expect(page.locator("#worst tbody tr").first).to_contain_text("age=60 and over, area=rural")
    expect(page.locator("#search li").first).to_contain_text("age “60 and over” and area “rural”")


def test_the_items_tab_first_names_the_category_that_falls_farthest_short(visit, demo):
    categories = list(demo["demo_shop"].items("category"))
    worst = max(categories, key=lambda row: row["demand_share"] - row["exposure_share"])
    expect(visit(f"{DEMO}&tab=items").locator("#item-findings")).to_contain_text(
        f"“{worst['category']}”: it gets {worst['exposure_share']:.1%} of the exposure"
    )


def test_another_side_drops_the_users_choices_and_shows_its_own_table(visit, demo):
    page = visit(f"{DEMO}&by=device&where=area=rural")
    choose(page, "Side", "Items")
    arrives(page, "side", "items")
    expected = [f"{row['exposure_share']:.1%}" for row in demo["demo_shop"].groups(side="items")][:2]
    assert column(page, "exposure_share").all_inner_texts()[:2] == expected


def test_the_items_tab_leads_to_groups_of_items_that_can_be_chosen(visit):
    page = visit(f"{DEMO}&tab=items")
    page.get_by_role("link", name="Choose groups of items").click()
    arrives(page, "side", "items")
    page.get_by_role("checkbox", name="price").click()
    arrives(page, "by", "popularity", "price")
    expect(page.locator("#groups")).to_contain_text("head · price")


def test_the_side_stays_when_the_tab_changes(visit):
    page = visit(f"{DEMO}&side=items")
    open_tab(page, "Compare")
    expect(page.locator("#models")).to_contain_text("Gap in exposure against demand")


def test_the_way_back_to_the_users_leaves_no_side_in_the_link(visit):
    page = visit(f"{DEMO}&side=items&by=price")
    choose(page, "Side", "Users")
    expect(page.get_by_role("checkbox", name="area")).to_be_checked()
