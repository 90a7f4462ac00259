"""The selected subjects flowing through the values of each attribute."""

import json
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.ribbons import canvas, ribbon
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.statistics.tally import Floats

# In pixels.
ALL_NODES_HEIGHT = 220
GAP = 6
LABEL_HEIGHT = 16


class _Column(NamedTuple):
    """One attribute's bars."""

    element: Element
    tops: Floats  # where each group meets it
    height: float


def parallel_sets(cells: Cells, counts: Floats, palette: Palette) -> Element:
    """Returns a column of bars for each attribute. `counts` are each group's selected members."""
    thicknesses = ALL_NODES_HEIGHT * counts / counts.sum()
    columns = [_column(cells, position, counts, thicknesses) for position in range(len(cells.partitions))]
    height = max(column.height for column in columns)

    def ribbons(left: _Column, right: _Column) -> Element:
        bands = []
        for group in np.flatnonzero(counts):
            swatch = palette.swatches[group]
            band = ribbon(
                (left.tops[group], left.tops[group] + thicknesses[group]),
                (right.tops[group], right.tops[group] + thicknesses[group]),
                style=swatch.style,
                tip=[f"{swatch.letter} {swatch.label}".strip(), f"{counts[group]:,.0f} selected"],
                data_group=swatch.key,
            )
            bands.append(band)
        return canvas(bands, height)

    parts = [columns[0].element]
    for left, right in pairwise(columns):
        parts += [ribbons(left, right), right.element]
    return tag("div", parts, classes="sets")


def _column(cells: Cells, position: int, counts: Floats, thicknesses: Floats) -> _Column:
    partition = cells.partitions[position]
    present = np.flatnonzero(counts)
    codes = cells.codes[present, position]
    tops = np.zeros(len(counts))
    bars = []
    y = 0.0
    for code in np.unique(codes):
        groups = present[codes == code]
        bar_height = thicknesses[groups].sum()
        room = max(bar_height, LABEL_HEIGHT)
        above = np.cumsum(thicknesses[groups]) - thicknesses[groups]
        tops[groups] = y + (room - bar_height) / 2 + above
        style = {"height": f"{room:.1f}px", "margin-bottom": f"{GAP}px", "--bar": f"{bar_height:.1f}px"}
        bars.append(_bar(partition, int(code), total=counts[groups].sum(), style=style))
        y += room + GAP
    heading = tag("b", shortened(partition.attribute.name))
    return _Column(tag("div", heading, bars, classes="set-column"), tops, y)


def _bar(partition: Partition, code: int, *, total: float, style: dict[str, str]) -> Element:
    label = shortened(partition.levels[code].label or MISSING)
    content = [tag("span", label), tag("small", f"({total:,.0f})")]
    tip = [f"{partition.attribute.name}: {label}", f"{total:,.0f} selected"]
    try:
        conditions = json.dumps(partition.conditions(code))
    except EvenhandError:  # no filter can name bins that do not touch
        return tag("div", content, classes="set", style=style, tip=tip)
    tip.append("Click to keep only these")
    return tag("button", content, classes="set", style=style, tip=tip, type="button", data_where=conditions)
