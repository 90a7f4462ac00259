import pytest
from playwright.sync_api import expect

from evenhand_warehouse.measures.comparison import RATIO
from tests.browser.reading import arrives, choose, column, enter, open_tab, parameters
from tests.browser.serving import serving

DEMO = "audit=demo_lending"


@pytest.fixture(scope="module")
def audit(demo):
    return demo["demo_lending"]


def dots(page, measure):
    return page.locator(f"#dots [data-measure={measure}] .value").all_inner_texts()


def percentages(groups, measure):
    return [f"{row[measure]:.1%}" for row in groups]


def test_the_threshold_moves_every_view_and_is_called_a_what_if(visit, audit):
    page = visit(DEMO)
    assert dots(page, "selection_rate") == percentages(audit.groups(), "selection_rate")
    page.get_by_role("slider", name="Threshold").press("ArrowRight")
    expect(page.locator("#outcome-findings")).to_contain_text("what-if")
    [threshold] = parameters(page)["threshold"]
    arrives(page, "threshold", threshold)
    groups = audit.groups(threshold=float(threshold))
    assert float(threshold) > 0.5
    assert dots(page, "fpr") == percentages(groups, "fpr")
    expect(column(page, "fnr")).to_have_text(percentages(groups, "fnr"))
    expect(page.locator(".matrix tr:nth-child(3) td:nth-child(2) small")).to_have_text(
        percentages(groups, "fpr")
    )
    expect(page.locator("#distributions")).to_contain_text(f"threshold {threshold}")
    points = page.evaluate(
        "document.querySelector('#roc .js-plotly-plot').data.filter((t) => t.name).map((t) => t.y[0])"
    )
    assert points == [row["tpr"] for row in groups]
    page.get_by_role("link", name="Back to the audit's own").click()
    arrives(page, "threshold")
    expect(page.get_by_role("textbox", name="Threshold")).to_have_value("0.5")


def test_the_reference_and_strata_are_chosen_and_kept_across_tabs(visit, audit):
    page = visit(DEMO)
    choose(page, "Reference group", "woman · age 18 to 29")
    arrives(page, "reference", "gender=woman,age=18 to 29")
    choose(page, "Compare within", "region")
    arrives(page, "within", "region")
    groups = audit.groups(reference="gender=woman,age=18 to 29", within="region")
    for tab in ("Compare", "Explore"):
        open_tab(page, tab)
    for field, of_the_reference in (("ratio", "reference"), ("adjusted_ratio", "")):
        shown = [of_the_reference if row["difference"] == 0 else RATIO.show(row[field]) for row in groups]
        expect(column(page, field)).to_have_text(shown)
    expect(page.get_by_role("textbox", name="Reference group")).to_have_value("woman · age 18 to 29")


def test_a_threshold_is_taken_as_a_percentage(visit):
    page = visit(DEMO)
    enter(page, "Threshold", "60%")
    arrives(page, "threshold", "0.6")


def test_a_threshold_that_is_no_number_stays_in_its_box_with_the_reason(visit):
    page = visit(DEMO)
    enter(page, "Threshold", "high")
    expect(page.locator("#model")).to_contain_text("Give a number such as 0.6")
    expect(page.get_by_role("textbox", name="Threshold")).to_have_value("high")
    assert "threshold" not in parameters(page)


def test_a_filter_that_removes_the_reference_drops_it_with_one_note(visit, audit):
    page = visit(f"{DEMO}&by=region&reference=region=north&where=region!=north")
    arrives(page, "reference")
    expect(page.locator(".alert")).to_contain_text("Reference group “region=north” was dropped")
    expect(page.locator(".card .failure:not(.tag):visible")).to_have_count(0)
    assert dots(page, "selection_rate") == percentages(
        audit.groups("region", where="region!=north"), "selection_rate"
    )


def test_propublicas_finding_is_on_the_first_screen(visit, warehouse, data):
    data("compas")
    warehouse.classify("compas", dataset="compas")
    with serving(warehouse.folder) as server:
        page = visit("audit=compas", server)
        for measure, published in (("fpr", ["44.8%", "23.5%"]), ("fnr", ["28.0%", "47.7%"])):
            black, _, white, *_ = dots(page, measure)
            assert [black, white] == published
        expect(page.locator("#dots .chart-row", has_text="Caucasian")).to_be_in_viewport()


def test_the_sidebar_is_drawn_again_on_another_tab(visit):
    page = visit("audit=demo_network")
    open_tab(page, "History")
    expect(page.locator("#selection .score-bars")).to_be_visible()
    expect(page.locator(".divergence").first).to_be_visible()


def test_the_table_names_those_under_four_fifths(visit, warehouse):
    people = {"team": ["a"] * 500 + ["b"] * 500, "prediction": [1, 0] * 250 + [1, 0, 0, 0, 0] * 100}
    warehouse.classify("a", data=people)
    with serving(warehouse.folder) as server:
        table = visit('audit=a&by=team&group=["b"]', server).locator("#groups")
        expect(table).to_contain_text("even allowing for chance: team b (impact ratio 0.40,")


def test_the_table_keeps_its_letters_legible_while_another_group_is_followed(visit):
    table = visit(f'{DEMO}&by=gender&group=["woman"]').locator("#groups")
    expect(table.locator(".ag-cell .badge").first).to_have_css("color", "rgb(255, 255, 255)")


def test_further_findings_open_with_a_click(visit, audit):
    panel = visit(DEMO).locator("#outcome-findings")
    third = panel.get_by_text(audit.groups().findings[2].partition(":")[0])
    expect(third).to_be_hidden()
    panel.get_by_text("more findings").click()
    expect(third).to_be_visible()
