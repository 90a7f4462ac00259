"""The editors of filters and of order, with a real mouse and keyboard."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.reading import arrives, choose, enter, parameters
from tests.browser.serving import settle

AGES = ["18 to 29", "30 to 44", "45 to 59", "60 and over"]
LENDING = "audit=demo_lending&by=age"


def shows_groups(page, labels):
    rows = page.locator("#groups .ag-row[row-index] .entry")
    expect(rows).to_contain_text(labels)
    expect(rows).to_have_count(len(labels))


def ordering(visit, query=LENDING):
    page = visit(query)
    choose(page, "Bin, merge or order", "age")
    expect(page.locator("#ordering li").first).to_be_visible()
    return page


def arrives_at_order(page, *places):
    ages = [AGES[place] for place in places]
    arrives(page, "order", f"age={'+'.join(ages)}")
    expect(page.locator("#ordering li")).to_have_text(ages)
    shows_groups(page, ages)


def tick(page, label):
    page.locator("#filtering").get_by_role("checkbox", name=label).click()


def test_a_double_click_moves_a_value_one_place(visit):
    page = ordering(visit)
    page.get_by_role("button", name="Move 45 to 59 up").dblclick()
    arrives_at_order(page, 0, 2, 1, 3)


def test_the_keyboard_moves_a_value_and_stays_with_it(visit):
    page = ordering(visit)
    page.get_by_role("button", name="Move 18 to 29 down").focus()
    page.keyboard.press("Enter")
    arrives_at_order(page, 1, 0, 2, 3)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    arrives_at_order(page, 1, 2, 3, 0)


def test_a_value_is_dragged_to_its_place(visit):
    page = ordering(visit)
    items = page.locator("#ordering li")
    items.last.drag_to(items.first, steps=8)
    arrives_at_order(page, 3, 0, 1, 2)


def test_a_reversed_order_is_undone_at_its_chip(visit):
    page = ordering(visit)
    page.get_by_role("button", name="Reverse").click()
    arrives_at_order(page, 3, 2, 1, 0)
    page.get_by_role("link", name="Remove order").click()
    expect(page.locator("#ordering li")).to_have_text(AGES)
    shows_groups(page, AGES)


def test_ticked_values_are_kept_and_then_others_in_their_place(visit):
    page = visit(LENDING)
    choose(page, "Filter by", "age")
    tick(page, AGES[0])
    page.get_by_role("button", name="Keep only").dblclick()
    arrives(page, "where", f"age={AGES[0]}")
    for age in (AGES[0], AGES[2], AGES[3]):
        tick(page, age)
    page.get_by_role("button", name="Keep only").click()
    shows_groups(page, AGES[2:])


def test_a_merged_value_is_left_out_by_keyboard(visit):
    page = visit(f"{LENDING}&merge=age=18 to 29%2B30 to 44:young")
    choose(page, "Filter by", "age")
    page.locator("#filtering").get_by_role("checkbox", name="young").focus()
    for key in ("Space", "Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    shows_groups(page, AGES[2:])


def test_a_range_is_refused_in_the_editor_until_it_is_one(visit):
    page = visit("audit=demo_network&by=gender")
    choose(page, "Filter by", "posts")
    page.get_by_label("Or from").fill("many")
    page.get_by_role("button", name="Keep only").click()
    expect(page.locator("#filtering").get_by_role("alert")).to_contain_text("“many” is not a number")
    assert "where" not in parameters(page)
    page.get_by_label("Or from").fill("10")
    page.get_by_role("textbox", name="To under").fill("1,000")
    page.get_by_role("button", name="Keep only").click()
    arrives(page, "where", "posts=10 to under 1000")


def test_the_counts_follow_the_other_conditions(visit, demo):
    page = visit(f"{LENDING}&where=gender=man")
    choose(page, "Filter by", "age")
    counts = page.locator("#filtering .how-many")
    expect(counts).to_have_count(len(AGES))
    page.get_by_role("link", name="Remove filter").click()
    expect(counts).to_have_text([f"{row['size']:,}" for row in demo["demo_lending"].groups("age")])


def test_a_bins_label_may_be_typed(visit):
    page = visit("audit=demo_network&by=posts&bin=posts=25,45")
    choose(page, "Filter by", "posts")
    page.get_by_text("Type a condition").click()
    enter(page, "Condition", "posts=under 25")
    shows_groups(page, ["under 25"])


@pytest.mark.parametrize("editor", ["Filter by", "Bin, merge or order"])
def test_an_open_editor_has_no_fault_of_access(visit, editor):
    page = visit("audit=demo_network&where=gender=man")
    choose(page, editor, "posts")
    expect(page.locator(".rule-editor:visible")).to_contain_text("and over")
    settle(page)
    found = Axe().run(page, context=".rule-editors").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in found] == []


@pytest.fixture
def channels(served):
    """One value is spelled as the other two are when they are joined."""
    people = {"channel": ["store", "web", "store+web"] * 20, "hired": [True, False] * 30}
    return served(data=people, prediction="hired", sensitive="channel")


def test_ticked_values_are_not_taken_for_one_that_holds_a_plus(channels):
    choose(channels, "Filter by", "channel")
    tick(channels, re.compile("^store 20"))
    tick(channels, re.compile("^web 20"))
    channels.get_by_role("button", name="Keep only").click()
    shows_groups(channels, ["store", "web"])


def test_ordered_values_are_not_taken_for_one_that_holds_a_plus(channels):
    choose(channels, "Bin, merge or order", "channel")
    channels.get_by_role("button", name="Move web up").click()
    shows_groups(channels, ["store", "web", "store+web"])
    expect(channels.locator("#rules")).to_contain_text("Order of channel")
