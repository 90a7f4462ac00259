"""Each attribute's values in the selection, beside the same in the population."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand_dashboard.figures.theme import (
    GREY,
    INK,
    LABEL_LENGTH,
    Figure,
    Trace,
    axis,
    figure,
    row_axis,
    text,
)
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import percent

MAX_VALUES = 12


class _Row(NamedTuple):
    """A value and its two shares, or with no shares the name of an attribute."""

    label: str
    of_population: float | None = None
    of_selection: float | None = None


def attribute_histograms(attributes: Sequence[Cells], selected: Measure) -> Figure:
    """Returns two bars for each value of each attribute. `selected` counts the selection."""
    rows = []
    for cells in attributes:
        rows.append(_Row(f"<b>{text(cells.attributes[0], LABEL_LENGTH)}</b>"))
        rows += _values(cells, selected)
    population = [row.of_population for row in rows]
    selection = [row.of_selection for row in rows]
    longest = max(share or 0 for share in population + selection)
    return figure(
        [_bars("Population", population, GREY), _bars("Selection", selection, INK)],
        27 * len(rows) + 62,
        margin={"t": 20},
        showlegend=True,
        barmode="group",
        bargap=0.18,
        xaxis=axis("Share of nodes", tickformat=".0%", range=[0, longest * 1.16]),
        yaxis=row_axis([row.label for row in rows]),
    )


def _bars(name: str, shares: list[float | None], colour: str) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": shares,
        "y": list(range(len(shares))),
        "marker": {"color": colour},
        "text": [_written(share) for share in shares],
        "textposition": "outside",
        "constraintext": "none",
        "textfont": {"size": 10},
        "hoverinfo": "skip",
    }


def _written(share: float | None) -> str:
    return "" if share is None else percent(share)


def _values(cells: Cells, selected: Measure) -> list[_Row]:
    """Returns an attribute's values in their order. Of very many, the rarest are added up."""
    population = cells.sizes / cells.sizes.sum()
    selection = cells[selected].total / max(cells[selected].total.sum(), 1)
    commonest_first = np.argsort(-np.maximum(population, selection), kind="stable")
    kept = len(commonest_first)
    if kept > MAX_VALUES + 1:  # one more takes no more room than a row for the rest
        kept = MAX_VALUES

    rows = []
    for index in np.sort(commonest_first[:kept]):
        value = cells.group(index).values[0] or MISSING
        rows.append(_Row(text(value, LABEL_LENGTH), population[index], selection[index]))
    rest = commonest_first[kept:]
    if len(rest):
        rows.append(_Row(f"{len(rest):,} other values", population[rest].sum(), selection[rest].sum()))
    return rows
