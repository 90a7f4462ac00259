"""A gap between two percentages is in points, wherever it is shown."""

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import history
from evenhand_dashboard.state import View
from tests.pipeline.kinds.recommendation.conftest import make_shop

THREE_TEAMS = [("red", 100, 60), ("green", 100, 45), ("blue", 100, 30)]


def test_a_recommenders_gap_in_hit_rate_is_in_points(warehouse):
    printed = str(warehouse.recommend("shop", **make_shop()).groups("team", measure="hit_rate", min_size=5))
    [gap] = [line for line in printed.splitlines() if line.startswith("gap: ")]
    assert " points (" in gap


def test_the_gap_of_each_run_in_the_history_tab_is_in_points(decisions):
    decisions("team", THREE_TEAMS)
    analysis = Analysis(decisions("team", THREE_TEAMS)._store, View.from_query("audit=a&by=team"))
    assert str(history._draw_table(analysis)).count("30.0 points (") == 2
