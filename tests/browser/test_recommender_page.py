import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives, choose, click, column, marks

DEMO = "audit=demo_shop"


def bars(page, panel):
    return page.evaluate("(id) => document.querySelector(`#${id} .js-plotly-plot`).data[0].x", panel)


def test_the_views_show_the_audits_numbers_and_follow_the_model(visit, demo):
    audit, page = demo["demo_shop"], visit(DEMO)
    choose(page, "Model", "more tail")
    arrives(page, "model", "more tail")
    rows = list(audit.groups(model="more tail"))
    assert [float(text) for text in column(page, "ndcg").all_inner_texts()] == pytest.approx(
        [row["ndcg"] for row in rows], abs=6e-4
    )
    assert [mark["text"] for mark in marks(page, "heat-map", "cells")] == column(
        page, "ndcg"
    ).all_inner_texts()
    for facet in ("popularity", "category", "provider"):
        assert bars(page, f"exposure-{facet}") == pytest.approx(
            [r["exposure_share"] for r in audit.items(facet, model="more tail")]
        )
    assert bars(page, "exposure-popularity")[2] >= 0.2


def test_a_cell_of_the_heat_map_becomes_the_group_whose_lists_are_shown(visit, demo):
    page = visit(DEMO)
    choose(page, "Cross", "device")
    arrives(page, "cross", "device")
    choose(page, "Items by", "provider")
    arrives(page, "facet", "provider")
    page.locator("#heat-map").evaluate("(card) => card.scrollIntoView()")
    click(page, marks(page, "heat-map", "cells")[0])
    arrives(page, "by", "device", "age")
    expected = demo["demo_shop"].items("provider", where=["device=computer", "age=18 to 29"])
    assert bars(page, "shown-and-chosen") == pytest.approx([row["exposure_share"] for row in expected])
    expect(page.get_by_role("textbox", name="Users")).to_have_value("computer · age 18 to 29")


def test_search_opens_on_the_planted_group(visit):
    page = visit(f"{DEMO}&tab=search")
    expect(page.locator("#worst tbody tr").first).to_contain_text("age=60 and over, area=rural")
    expect(page.locator("#search li").first).to_contain_text("age “60 and over” and area “rural”")
