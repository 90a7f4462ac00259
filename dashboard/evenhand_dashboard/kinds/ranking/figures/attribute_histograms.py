"""Each attribute's values in the selection, beside the same in the population."""

from collections.abc import Sequence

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
Row = tuple[str, float | None, float | None]


def attribute_histograms(attributes: Sequence[Cells], selected: Measure) -> Figure:
    rows: list[Row] = []
    for cells in attributes:
        rows += [(f"<b>{text(cells.attributes[0], LABEL_LENGTH)}</b>", None, None), *_values(cells, selected)]

    def bars(name: str, column: int, colour: str) -> Trace:
        shares = [row[1] if column == 1 else row[2] for row in rows]
        return {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": shares,
            "y": list(range(len(rows))),
            "marker": {"color": colour},
            "text": ["" if share is None else percent(share) for share in shares],
            "textposition": "outside",
            "constraintext": "none",
            "textfont": {"size": 10},
            "hoverinfo": "skip",
        }

    widest = max(share or 0 for row in rows for share in row[1:])
    return figure(
        [bars("Population", 1, GREY), bars("Selection", 2, INK)],
        27 * len(rows) + 62,
        margin={"t": 20},
        showlegend=True,
        barmode="group",
        bargap=0.18,
        xaxis=axis("Share of nodes", tickformat=".0%", range=[0, widest * 1.16]),
        yaxis=row_axis([row[0] for row in rows]),
    )


def _values(cells: Cells, selected: Measure) -> list[Row]:
    """In their order. Of very many, the rarest are added up."""
    population = cells.sizes / cells.sizes.sum()
    chosen = cells[selected].total / max(cells[selected].total.sum(), 1)
    commonest = np.argsort(-np.maximum(population, chosen), kind="stable")
    kept = len(commonest) if len(commonest) <= MAX_VALUES + 1 else MAX_VALUES
    shown, rest = np.sort(commonest[:kept]), commonest[kept:]
    rows: list[Row] = [
        (text(cells.group(i).values[0] or MISSING, LABEL_LENGTH), population[i], chosen[i]) for i in shown
    ]
    return rows + (
        [(f"{len(rest):,} other values", population[rest].sum(), chosen[rest].sum())] if len(rest) else []
    )
