import re

import pytest
from plotly.io.json import to_json_plotly

from tests.dashboard.kinds.ranking.marks import elements


@pytest.fixture(scope="module")
def long_selection(examples):
    return examples.draw("rank-mapping", "audit=network&top=1500&delta=0&promoted=1")


def test_a_long_selection_becomes_bars_that_fill_their_boxes(long_selection):
    filled = []
    for _, _, parts in elements(long_selection, "shares"):
        filled.append(sum(float(re.search(r"width:([\d.]+)%", part["style"])[1]) for _, part, _ in parts))
    assert filled == pytest.approx([100] * 80, abs=0.1)


def test_a_long_selection_stays_small(long_selection):
    assert len(to_json_plotly(long_selection)) < 300_000
