import pytest
from playwright.sync_api import expect

from evenhand_warehouse.measures.comparison import RATIO
from tests.browser.reading import arrives, choose, click, column, marks, parameters, places
from tests.browser.serving import serving

DEMO = "audit=demo_lending"


@pytest.fixture(scope="module")
def audit(demo):
    return demo["demo_lending"]


def dots(page, measure):
    return [mark["text"] for mark in marks(page, "dots", measure)]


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
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator("[aria-current=true]")).to_have_text(tab)
    for field, of_the_reference in (("ratio", "reference"), ("adjusted_ratio", "")):
        shown = [of_the_reference if row["difference"] == 0 else RATIO.show(row[field]) for row in groups]
        expect(column(page, field)).to_have_text(shown)
    expect(page.get_by_role("textbox", name="Reference group")).to_have_value("woman · age 18 to 29")


def test_search_finds_the_planted_group_and_a_click_opens_it(visit, audit):
    page = visit(f"{DEMO}&by=region&tab=search")
    expect(page.locator("#worst tbody th > a").first).to_have_text("gender=woman, age=60 and over")
    choose(page, "Measure", "False negative rate")
    arrives(page, "measure", "fnr")
    result = audit.scan(measure="fnr")
    expect(page.locator("#search")).to_contain_text(
        f"about {100 * result.summary['gap_by_chance']:.1f} points"
    )
    click(page, marks(page, "search-ends", "fnr")[0])
    arrives(page, "by", "gender", "age")
    expect(page.locator(".ag-row.followed [col-id=fnr]")).to_contain_text(
        f"{next(iter(result))['value']:.1%}"
    )
    page.go_back()
    expect(page.locator("#proxies")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "measure", "title"), [("demo_lending", "auc", "AUC"), ("demo_network", "overlap", "Overlap")]
)
def test_compare_draws_any_measure_and_a_click_opens_the_model(visit, demo, name, measure, title):
    page = visit(f"audit={name}&tab=compare")
    choose(page, "Y axis", title)
    arrives(page, "quality", measure)
    heights = [y for _, y in places(page, "trade-off")]
    assert heights == [row[measure] for row in demo[name].compare()]
    click(page, marks(page, "trade-off", "models")[1])
    expect(page.locator("#groups")).to_be_visible()
    expect(page.get_by_role("textbox", name="Model", exact=True)).to_have_value(demo[name].models[1])


def test_a_click_in_compare_opens_the_model_with_no_what_if(visit):
    page = visit(f"{DEMO}&tab=compare")
    click(page, marks(page, "trade-off", "models")[1])
    expect(page.locator("#groups")).to_be_visible()
    assert parameters(page).keys() == {"audit", "model"}


def test_propublicas_finding_is_on_the_first_screen(visit, warehouse, data):
    data("compas")
    warehouse.classify("compas", dataset="compas")
    with serving(warehouse.folder) as server:
        page = visit("audit=compas", server)
        for measure, published in (("fpr", ["44.8%", "23.5%"]), ("fnr", ["28.0%", "47.7%"])):
            black, _, white, *_ = marks(page, "dots", measure)
            assert [black["text"], white["text"]] == published
            assert white["y"] < 768


def test_the_sidebar_is_drawn_again_on_another_tab(visit):
    page = visit("audit=demo_network")
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.locator("#models table")).to_be_visible()
    expect(page.locator("#selection .js-plotly-plot")).to_be_visible()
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
