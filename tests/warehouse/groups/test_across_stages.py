"""`history` and `compare` on a decision that is made in stages."""

import pytest
from scipy import stats

import evenhand
from tests.staged import EVEN, HIDDEN, funnel


@pytest.fixture(scope="module")
def worsened(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("stages"))
    funnel(warehouse, {"f": HIDDEN["m"], "m": HIDDEN["m"]})
    return funnel(warehouse, HIDDEN)


def test_history_shows_a_stage_that_worsens_while_the_whole_stays(worsened):
    worse = [
        (row["stage"], row["sex"]) for row in worsened.history("sex") if row["significant"] and row["worse"]
    ]
    assert worse == [("test", None), ("test", "f")]


def test_history_says_so_in_words(worsened):
    sentence = (
        "At the stage “test”, for sex f, the selection rate went from 80.0% in run 1 to 30.0% in run 2."
    )
    assert sentence in str(worsened.history("sex"))


def test_a_changes_p_allows_for_three_rows_in_each_of_four_tables(worsened):
    [row] = [row for row in worsened.history("sex", stage="test") if (row["sex"], row["run"]) == ("f", 2)]
    exact = stats.fisher_exact([[240, 60], [90, 210]]).pvalue
    assert row["p_adjusted"] / exact == pytest.approx(3 * 4)


def test_the_plot_of_the_whole_is_scaled_to_the_whole(worsened):
    assert worsened.history("sex").plot().layout.yaxis.range[1] < 0.3


def test_a_run_without_a_stage_is_left_out_of_that_stage_alone(warehouse):
    funnel(warehouse, EVEN, stages="screen,quiz,offer")
    history = funnel(warehouse, EVEN).history("sex")
    assert {row["stage"] for row in history if row["run"] == 1} == {None, "screen", "offer"}
    assert "At the stage “test”: f@1 cannot be set beside f@2. It has no such stage." in history.warnings


def test_compare_warns_of_the_stages_that_its_figures_hide(worsened):
    [warning] = worsened.compare("sex").warnings
    assert "At the stages “test”, “offer”, a gap is more than chance." in warning
