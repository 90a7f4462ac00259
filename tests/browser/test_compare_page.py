import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.reading import arrives, choose, open_tab, parameters
from tests.browser.serving import serving, settle

GAP = "demographic_parity_difference"
EXPERIMENT = "audit=demo_experiment&tab=compare"
LIMITED = f"{EXPERIMENT}&require={GAP}<5%25"


def test_a_rule_is_made_with_plain_controls_and_chooses_as_the_command_does(visit, demo):
    page = visit(EXPERIMENT)
    page.get_by_role("button", name="Add a rule").dblclick()
    arrives(page, "require", f"{GAP}<5%")
    limit = page.get_by_role("textbox", name="Limit", exact=True)
    expect(limit).to_have_value("5")
    limit.fill("12.5 points")
    limit.press("Enter")
    arrives(page, "require", f"{GAP}<12.5%")
    [best] = demo["demo_experiment"].compare(best="accuracy", require=f"{GAP}<0.125")
    expect(page.locator("#remedy .findings")).to_contain_text("“parity gap under 12.5 points”")
    expect(page.locator("#remedy .findings")).to_contain_text(f"is {best['model']}: accuracy")
    page.get_by_role("checkbox", name="even allowing for chance").click()
    arrives(page, "require", f"{GAP}_high<12.5%")
    page.get_by_role("combobox", name="Measure to limit").select_option(label="Parity ratio")
    arrives(page, "require", "demographic_parity_ratio>=0.8")
    expect(limit).to_have_value("0.8")
    page.get_by_role("button", name="Remove").click()
    arrives(page, "require")


def test_a_limit_that_is_no_number_is_kept_and_its_box_says_why(visit):
    page = visit(LIMITED)
    limit = page.get_by_role("textbox", name="Limit", exact=True)
    limit.fill("five")
    limit.press("Enter")
    expect(page.locator(".rule")).to_contain_text("Give a number as it is shown")
    assert (limit.input_value(), parameters(page)["require"]) == ("five", [f"{GAP}<5%"])


def test_a_links_rule_that_cannot_be_used_can_be_removed(visit):
    page = visit(f"{EXPERIMENT}&require=ndkl<1")
    expect(page.locator("#remedy .failure")).to_contain_text('“Rules” (ndkl<1): there is no measure "ndkl"')
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#remedy .findings")).to_contain_text("The best on parity gap is")


def test_the_frontier_has_hollow_marks_beyond_the_rules_limit(visit, demo):
    page = visit(LIMITED)
    limit = page.locator("#trade-off .forbidden").bounding_box()["x"]
    for row in demo["demo_experiment"].compare():
        mark = page.locator(f'#trade-off .point[data-chosen="{row["model"]}"]')
        box = mark.bounding_box()
        is_beyond = box["x"] + box["width"] / 2 > limit
        assert is_beyond == bool(mark.locator(".hollow").count()) == (row[GAP] >= 0.05)


def test_the_frontier_draws_any_measure(visit, demo):
    page = visit("audit=demo_lending&tab=compare")
    choose(page, "Y axis", "AUC")
    arrives(page, "quality", "auc")
    heights = page.locator("#trade-off .exact").evaluate_all(
        "(all) => all.map((dot) => parseFloat(dot.style.bottom))"
    )
    low, middle, high = sorted(row["auc"] for row in demo["demo_lending"].compare())
    bottom, between, top = sorted(heights)
    assert (between - bottom) / (top - bottom) == pytest.approx((middle - low) / (high - low), abs=0.01)


@pytest.mark.parametrize("mark", ["#trade-off .point", "#trade-off .entry", "#models tr"])
def test_a_click_follows_a_model_everywhere_and_another_lets_go(visit, mark):
    page = visit("audit=demo_network&tab=compare")
    page.locator(f"{mark}[data-chosen=degree]").click()
    expect(page.locator("#gains .summing-up b").last).to_have_text("degree")
    for view in ("#trade-off .point", "#both-kinds .point", "#models tr", "#top-nodes .trace"):
        expect(page.locator(f"{view}.followed")).to_have_attribute("data-chosen", "degree")
    page.locator(f"{mark}[data-chosen=degree]").click()
    arrives(page, "chosen")
    expect(page.locator("#gains .summing-up b").last).not_to_have_text("degree")


def test_another_tab_does_not_claim_to_follow_a_model(visit):
    page = visit("audit=demo_lending&tab=compare&chosen=simple")
    open_tab(page, "Explore")
    assert "chosen" not in parameters(page)


def test_a_model_opens_in_explore_with_the_what_if_that_it_was_compared_with(visit):
    page = visit("audit=demo_lending&tab=compare&threshold=0.4")
    page.locator("#models tr[data-chosen=simple] a").click()
    expect(page.locator("#groups")).to_be_visible()
    assert (parameters(page)["model"], parameters(page)["threshold"]) == (["simple"], ["0.4"])


def test_the_report_has_the_pages_choice(visit):
    page = visit(LIMITED)
    answer = page.locator("#remedy .findings").inner_text().removesuffix(" Open it in Explore")
    page.get_by_role("button", name="Report").click()
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("button", name="Download HTML").click()
    assert answer in download.value.path().read_text()


def test_one_model_gets_one_line_that_leads_to_the_form(visit, warehouse):
    warehouse.classify("one", data={"team": ["a", "b"] * 30, "y": [True, True, False] * 20}, prediction="y")
    with serving(warehouse.folder) as server:
        page = visit("audit=one&tab=compare", server)
        expect(page.locator("#trade-off")).to_have_count(0)
        expect(page.locator("#remedy a").last).to_have_attribute("href", "?page=new&form=classify")


def test_the_rules_have_no_fault_that_axe_finds_and_fit_a_phone(visit):
    page = visit(f"audit=demo_lending&tab=compare&require={GAP}<5%25&require=accuracy>99%25")
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    found = Axe().run(page, context="main").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
