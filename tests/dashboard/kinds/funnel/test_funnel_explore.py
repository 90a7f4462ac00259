"""What Explore and Home draw for a funnel, without a browser."""

import pytest

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.kinds.funnel import findings, funnel
from evenhand_dashboard.kinds.funnel.lines import ShareScale
from evenhand_dashboard.pages import adverse_impact
from evenhand_dashboard.pages.leads import lead_of
from evenhand_dashboard.pages.mending import mend
from evenhand_dashboard.pages.why_panels import WhyPanels
from evenhand_dashboard.state import View
from tests.warehouse.kinds.funnel.conftest import STAGES, TEAL, of_counts, random_applications

MANY = {f"g{number:02}": (60, 40, 20) for number in range(40)} | {"worst": (50, 5, 3)}
VANISHING = {"a": (40, 0, 0), "b": (40, 30, 20), "c": (40, 30, 20)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("funnels"))
    stages = ["exam", "promotion"]
    rare = {"a": (3000, 300, 3), "b": (2000, 200, 0)}
    for name, counts in {"teal": TEAL, "many": MANY, "vanishing": VANISHING, "rare": rare}.items():
        warehouse.funnel(name, data=of_counts(counts, stages), stages=stages, sensitive="race")
    warehouse.funnel("one", data=of_counts({"a": (30, 10)}, ["exam"]), stages="exam", sensitive="race")
    warehouse.funnel(
        "teams", data=random_applications(1), stages=STAGES, exclude="Withdrew", sensitive="team"
    )
    halves = of_counts({"a": (400, 300, 100), "b": (400, 100, 34)}, stages)
    warehouse.funnel("halves", data=halves.assign(sex=["f", "m"] * 400), stages=stages, sensitive="sex")
    return warehouse


@pytest.fixture
def view(built):
    return lambda query: Analysis(built._store, View.from_query(query))


def found(trees, wanted):
    """Yields every element whose name and attributes are wanted."""
    for tree in trees:
        if not isinstance(tree, str):
            name, attributes, children = tree
            if wanted(name, attributes):
                yield tree
            yield from found(children, wanted)


def words(tree):
    return tree if isinstance(tree, str) else "".join(map(words, tree[2]))


def cells(analysis):
    """Returns the text of each cell of the chart, by its group and its stage."""
    trees = found(as_trees(funnel.PANEL.draw(analysis).body), lambda _, has: "data-of-group" in has)
    return {(tree[1]["data-of-group"].strip('[]"'), tree[1]["data-stage"]): words(tree) for tree in trees}


def test_a_cell_has_teals_published_counts(view):
    assert "26 of 48" in cells(view("audit=teal"))["Black", "exam"]


def test_the_whole_stands_beside_the_stages(view):
    assert "11 of 48" in cells(view("audit=teal"))["Black", ""]


@pytest.mark.parametrize("stage", STAGES)
def test_a_cells_ratio_is_that_of_the_stages_own_table(built, view, stage):
    [row] = [row for row in built["teams"].groups(reference="team=a", stage=stage) if row["team"] == "c"]
    ratio = f"Ratio {row['ratio']:.2f} {row['ratio_low']:.2f}–{row['ratio_high']:.2f}"
    assert ratio in cells(view("audit=teams&reference=team=a"))["c", stage]


def test_only_the_uneven_stage_is_said_to_lose_most(view):
    assert [place for place, text in cells(view("audit=teams")).items() if "Loses most" in text] == [
        ("c", "test")
    ]


def test_withdrawals_are_counted_as_left_out(view):
    table = random_applications(1)
    withdrawn = ((table.team == "b") & (table.test == "Withdrew")).sum()
    assert f"{withdrawn} left out" in cells(view("audit=teams"))["b", "test"]


def test_the_chart_keeps_every_stage_when_one_is_selected(view):
    assert cells(view("audit=teams&stage=offer")) == cells(view("audit=teams"))


def test_the_chart_leads_with_the_first_findings_stage(view):
    analysis = view("audit=teal")
    [heading] = found(as_trees(funnel.PANEL.draw(analysis).body), lambda _, has: "data-leads" in has)
    assert heading[1]["data-stage"] == analysis.findings[0].stage


def test_the_worst_of_many_groups_is_drawn(view):
    assert ("worst", "exam") in cells(view("audit=many"))


def test_the_download_has_each_of_many_groups_at_each_stage_and_over_all(view):
    assert len(funnel.PANEL.numbers(view("audit=many"))) == 3 * len(MANY)


def test_one_stage_is_drawn_once(view):
    assert list(cells(view("audit=one"))) == [("a", "exam")]


def test_tiny_shares_are_drawn_by_powers_of_ten(view):
    [axis] = found(
        as_trees(funnel.PANEL.draw(view("audit=rare")).body),
        lambda _, has: has.get("class") == "thinning-axis",
    )
    assert words(axis).endswith("0%100%10%1%0.1%")


def test_nobody_is_drawn_below_the_least_share():
    assert ShareScale(3).height(0) < ShareScale(3).height(0.001)


def test_a_group_keeps_its_colour_at_a_stage_that_another_did_not_come_to(view):
    assert (
        view("audit=vanishing&stage=promotion").palette.swatches
        == view("audit=vanishing").palette.swatches[1:]
    )


def test_a_filter_that_empties_the_selected_stage_drops_it(built):
    assert mend(built._store, View.from_query("audit=vanishing&stage=promotion&where=race=a")).dropped == (
        "stage",
    )


def test_a_finding_leads_to_its_stage(view):
    [link, *_] = found(as_trees(findings.PANEL.draw(view("audit=teams")).body), lambda name, _: name == "a")
    assert View.from_query(link[1]["href"].partition("#")[0]).text("stage") == "test"


def test_a_selected_stage_says_what_it_costs(view):
    more_passing = 48 * 206 / 259 - 26
    [answer] = as_trees(findings.PANEL.draw(view("audit=teal&stage=exam")).body)
    assert f"about {more_passing * 11 / 26:.0f} more would have been selected" in words(answer)


def test_homes_chart_is_of_the_stage_and_not_of_the_bottom_line(view):
    gap = lead_of(view("audit=teal")).gap
    assert (gap.stage, gap.value, gap.reference_value) == ("exam", 26 / 48, 206 / 259)


def test_a_notebook_plots_the_ratio_at_each_stage_and_over_all(built):
    [dots] = built["teal"].groups(reference="race=White").plot().data
    expected = [(26 / 48) / (206 / 259), (11 / 26) / (35 / 206), (11 / 48) / (35 / 259)]
    assert list(dots.x) == pytest.approx(expected)


def test_the_tests_start_with_the_stage_that_has_a_gap(view):
    drawn = as_trees(adverse_impact.TESTS.draw(view("audit=teams")).body)
    [_, first_row, *_] = found(drawn, lambda name, _: name == "tr")
    assert words(first_row).startswith("test")


def links_to_another_gap(analysis):
    links = found(as_trees(WhyPanels().conclusion.draw(analysis).body), lambda name, _: name == "a")
    return [View.from_query(link[1]["href"]) for link in links if words(link) == "Explain that gap"]


def test_why_points_to_a_gap_by_an_attribute_that_is_not_ticked(view):
    [link] = links_to_another_gap(view("audit=halves&tab=why"))
    assert [link.text(name) for name in ("tab", "by", "stage")] == ["why", "race", "exam"]


def test_why_points_nowhere_else_once_it_is_ticked(view):
    assert links_to_another_gap(view("audit=halves&tab=why&by=race")) == []


def test_a_ratio_after_controls_is_not_called_like_with_like(view):
    assert "After controls" in cells(view("audit=halves&by=race&controls=sex"))["b", "exam"]
