import numpy as np
import pytest

from evenhand_dashboard.kinds.ranking.figures.score_histogram import score_histogram
from evenhand_warehouse.kinds.ranking.scores import Histogram
from tests.dashboard.kinds.ranking.marks import elements


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.0002, 0.0551, ["0.01", "0.02", "0.03", "0.04", "0.05"]),
        (-3.2, 3.1, ["−3", "−2", "−1", "0", "1", "2", "3"]),
        (0.000005, 0.00068, ["0.0002", "0.0004", "0.0006"]),
    ],
)
def test_the_axis_has_as_many_ticks_as_have_room(low, high, expected):
    counts = np.array([5, 1])
    histogram = Histogram(np.linspace(low, high, 3), counts, counts, [(2, 6), (1, 1)])
    [(_, _, ticks)] = elements(score_histogram(histogram), "ticks")
    assert [text for _, _, [text] in ticks] == expected
