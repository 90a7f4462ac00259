from collections import Counter

import pytest
from plotly.io.json import to_json_plotly


@pytest.fixture(scope="module")
def long_selection(examples):
    return examples.draw("rank-mapping", "audit=network&top=1500&delta=0&promoted=1")


def test_a_long_selection_becomes_bars_that_fill_their_boxes(long_selection):
    filled = Counter()
    for trace in long_selection["data"]:
        if trace.get("name") == "model":
            filled.update(dict(zip(trace["y"], trace["x"], strict=True)))
    widths = list(filled.values())
    assert widths == pytest.approx([widths[0]] * 40)


def test_a_long_selection_stays_small(long_selection):
    assert len(to_json_plotly(long_selection)) < 300_000
