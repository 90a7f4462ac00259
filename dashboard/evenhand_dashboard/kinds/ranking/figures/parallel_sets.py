"""The selected subjects flowing through the values of each attribute.

Drawn from bars and outlines, since Plotly's own parallel categories report no clicks on a value.
Across, the figure runs from 0 to 100. Down, it is measured in pixels.
"""

from typing import Any

import numpy as np

from evenhand_dashboard.figures.palette import Palette, translucent
from evenhand_dashboard.figures.theme import INK, Figure, Trace, caption, figure, hidden_axis, text
from evenhand_dashboard.kinds.ranking.figures import shapes
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.statistics.tally import Floats

LEFT = 28.0
RIGHT = 72.0
BAR_WIDTH = 2.0
MIN_HEIGHT = 250.0
HEAD_HEIGHT = 24.0
GAP = 5
LABEL_HEIGHT = 13
LETTER_HEIGHT = 11


def parallel_sets(cells: Cells, counts: Floats, palette: Palette) -> Figure:
    """Returns a column of bars for each attribute. `counts` are each group's selected members."""
    attributes = len(cells.partitions)
    xs = np.linspace(LEFT, RIGHT, max(attributes, 2))
    pixels_each = (MIN_HEIGHT - HEAD_HEIGHT - 4 * GAP) / counts.sum()
    present = np.flatnonzero(counts)
    tops = np.zeros((len(counts), len(xs)))  # where each group meets each column
    bars = []
    captions = []
    height = MIN_HEIGHT
    for column, partition in enumerate(cells.partitions):
        x = float(xs[column])
        y = HEAD_HEIGHT
        captions.append(caption(f"<b>{text(partition.attribute.name, 20)}</b>", x, HEAD_HEIGHT / 2 - 2))
        codes = cells.codes[present, column]
        for code in np.unique(codes):
            groups = present[codes == code]
            total = counts[groups].sum()
            bar_height = pixels_each * total
            room = max(bar_height, LABEL_HEIGHT)
            top = y + (room - bar_height) / 2
            members_above = np.cumsum(counts[groups]) - counts[groups]
            tops[groups, column] = top + pixels_each * members_above
            bars.append(_bar(partition, int(code), total) | {"x": [x], "base": [top], "y": [bar_height]})
            words = f"{text(_label(partition, code), 16)} ({total:,.0f})"
            captions.append(caption(words, x, y + room / 2, **_label_placement(column, attributes)))
            y += room + GAP
        height = max(height, y)
    if attributes == 1:  # there is nowhere to flow to, so its bands run straight across
        tops[:, 1] = tops[:, 0]

    thicknesses = pixels_each * counts
    ribbons = []
    for swatch, members in palette.series():
        outlines = []
        for group in members:
            if counts[group]:
                outlines += _ribbons(xs, tops[group], thicknesses[group])
        ribbons.append(shapes.outlines(outlines, fill=translucent(swatch.colour, 0.7 * swatch.opacity)))
    for group, swatch in enumerate(palette.swatches):
        if swatch.letter and thicknesses[group] >= LETTER_HEIGHT:
            middle = tops[group, 0] + thicknesses[group] / 2
            captions.append(caption(swatch.letter, LEFT, middle, xanchor="left", xshift=9))
    return figure(
        [*ribbons, *bars],
        height,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=hidden_axis(0, 100),
        yaxis=hidden_axis(height, 0),
        barmode="overlay",
        annotations=captions,
    )


def _ribbons(xs: Floats, tops: Floats, thickness: float) -> list[shapes.Outline]:
    """Returns one group's band, from each column to the next."""
    spans = [(top, top + thickness) for top in tops]
    return [
        shapes.ribbon(xs[left], spans[left], xs[left + 1], spans[left + 1]) for left in range(len(xs) - 1)
    ]


def _label(partition: Partition, code: int) -> str:
    return partition.levels[code].label or MISSING


def _label_placement(column: int, columns: int) -> dict[str, Any]:
    if column == 0:
        return {"xanchor": "right", "xshift": -9}
    if column == columns - 1:
        return {"xanchor": "left", "xshift": 9}
    return {"xanchor": "left", "xshift": 9, "bgcolor": "rgba(255,255,255,0.8)"}  # it lies over the ribbons


def _bar(partition: Partition, code: int, total: float) -> Trace:
    value = f"{text(partition.attribute.name, 40)}: {text(_label(partition, code), 50)}"
    bar: Trace = {
        "type": "bar",
        "name": "value",
        "width": BAR_WIDTH,
        "marker": {"color": INK},
        "hovertext": f"<b>{value}</b><br>{total:,.0f} selected",
        "hoverinfo": "text",
        "zorder": 1,
    }
    try:
        bar["customdata"] = [{"where": partition.conditions(code)}]
    except EvenhandError:  # no filter can name bins that do not touch
        return bar
    bar["hovertext"] += "<br>Click to filter"
    return bar
