"""Each attribute's values in the selection, beside the same in the population."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.wording import percent

MAX_VALUES = 24
ROOM_FOR_FIGURES = 1.15  # the axis runs this far beyond the longest bar


class _Value(NamedTuple):
    label: str
    of_population: float
    of_selection: float


def attribute_histograms(attributes: Sequence[Cells], selected: Measure) -> Element:
    """Returns two bars for each value of each attribute. `selected` counts the selection."""
    values = {cells.attributes[0]: _values(cells, selected) for cells in attributes}
    longest = 0.0
    for of_attribute in values.values():
        longest = max(longest, *(max(value.of_population, value.of_selection) for value in of_attribute))
    scale = rows.Scale(0, longest * ROOM_FOR_FIGURES)
    drawn = []
    for attribute, of_attribute in values.items():
        drawn.append(tag("div", shortened(attribute), classes="chart-heading"))
        drawn += [_row(value, scale) for value in of_attribute]
    key = rows.legend_of(("pale", "Population"), ("dark", "Selection"))
    return rows.chart([rows.axis("Share of nodes", scale, rows.as_percentage)], drawn, corner=key)


def _row(value: _Value, scale: rows.Scale) -> Element:
    population = ("pale", value.of_population, percent(value.of_population))
    selection = ("dark", value.of_selection, percent(value.of_selection))
    return rows.row(value.label, rows.bars(scale, population, selection))


def _values(cells: Cells, selected: Measure) -> list[_Value]:
    """Returns an attribute's values in their order. Of very many, those nearest their share are added up."""
    population = cells.sizes / cells.sizes.sum()
    selection = cells[selected].total / max(cells[selected].total.sum(), 1)
    scarcest_first = np.argsort(selection - population, kind="stable")
    rest = scarcest_first[:0]
    if len(scarcest_first) > MAX_VALUES + 1:  # one more takes no more room than a row for the rest
        rest = scarcest_first[MAX_VALUES // 2 : -MAX_VALUES // 2]

    values = []
    for index in np.setdiff1d(scarcest_first, rest):
        values.append(_Value(cells.group(index).values[0] or MISSING, population[index], selection[index]))
    if len(rest):
        values.append(_Value(f"{len(rest):,} other values", population[rest].sum(), selection[rest].sum()))
    return values
