"""A chart on paper puts each value where its axis says."""

from xml.etree import ElementTree

import pytest

from evenhand_dashboard.figures.theme import axis, figure, row_axis
from evenhand_dashboard.report.charts import chart

DOTS = {
    "type": "scatter",
    "mode": "markers",
    "x": [0.2, None, 0.6],
    "y": [0, 1, 2],
    "marker": {"size": 10, "color": "red"},
    "error_x": {
        "array": [0.2, 0, float("inf")],
        "arrayminus": [0.2, 0, 0],
        "color": "blue",
        "thickness": 1,
        "width": 0,
    },
}


@pytest.fixture(scope="module")
def drawing():
    rate = axis("Rate", range=[0, 1], tickformat=".2~%")
    drawn = chart(figure([DOTS], 200, xaxis=rate, yaxis=row_axis(["first", "second", "third"])))
    return ElementTree.fromstring(drawn.svg)


def label(drawing, words):
    return next(text for text in drawing.iterfind("{*}text") if text.text == words)


def test_a_dot_is_above_its_value_and_an_undefined_one_is_not_drawn(drawing):
    expected = [label(drawing, words).get("x") for words in ("20%", "60%")]
    assert [dot.get("cx") for dot in drawing.iterfind("{*}circle")] == expected


def test_a_dot_is_beside_its_label(drawing):
    expected = [float(label(drawing, words).get("y")) for words in ("first", "third")]
    assert [float(dot.get("cy")) for dot in drawing.iterfind("{*}circle")] == pytest.approx(expected, abs=5)


@pytest.mark.parametrize("limits", [("0%", "40%"), ("60%", "100%")])
def test_an_interval_runs_between_its_limits_or_to_the_end_of_the_axis(drawing, limits):
    bars = [line.get("points").split() for line in drawing.iterfind("{*}polyline[@stroke='blue']")]
    ends = [[point.partition(",")[0] for point in bar] for bar in bars]
    assert [label(drawing, words).get("x") for words in limits] in ends
