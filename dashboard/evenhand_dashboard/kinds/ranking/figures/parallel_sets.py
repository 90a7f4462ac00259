"""The selected subjects flowing through the values of each attribute.

Drawn from bars and outlines, since Plotly's own parallel categories report no clicks on a value.
"""

from contextlib import suppress

import numpy as np

from evenhand_dashboard.figures.palette import Palette, translucent
from evenhand_dashboard.figures.theme import INK, Figure, Trace, caption, figure, hidden_axis, text
from evenhand_dashboard.kinds.ranking.figures import shapes
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.statistics.tally import Floats

HEIGHT, HEAD, GAP, THICKNESS, LEAST = 250, 24, 5, 2.0, 13


def parallel_sets(cells: Cells, counts: Floats, palette: Palette) -> Figure:
    """`counts` are each group's selected members."""
    axes = len(cells.partitions)
    present = np.flatnonzero(counts)
    places = np.linspace(28, 72, axes) if axes > 1 else np.array([28.0])
    unit = (HEIGHT - HEAD - 4 * GAP) / counts.sum()
    tops = np.zeros((len(counts), axes))  # where each group meets each attribute's bar
    bars, captions, height = [], [], float(HEIGHT)
    for position, partition in enumerate(cells.partitions):
        x, y = float(places[position]), float(HEAD)
        captions.append(caption(f"<b>{text(partition.attribute.name, 20)}</b>", x, HEAD / 2 - 2))
        for code in np.unique(cells.codes[present, position]):
            groups = present[cells.codes[present, position] == code]
            total = counts[groups].sum()
            room = max(unit * total, LEAST)  # for its label
            top = y + (room - unit * total) / 2
            tops[groups, position] = top + unit * (np.cumsum(counts[groups]) - counts[groups])
            label = partition.levels[code].label or MISSING
            bars.append(
                _bar(cells, position, int(code), label, total)
                | {"x": [x], "base": [top], "y": [unit * total]}
            )
            side = {"xanchor": "right", "xshift": -9} if position == 0 else {"xanchor": "left", "xshift": 9}
            backing = {"bgcolor": "rgba(255,255,255,0.8)"} if 0 < position < axes - 1 else {}
            captions.append(caption(f"{text(label, 16)} ({total:,.0f})", x, y + room / 2, **side, **backing))
            y += room + GAP
        height = max(height, y)
    # With one attribute there is nowhere to flow to, so its bands run straight across.
    places, tops = (places, tops) if axes > 1 else (np.array([28.0, 72.0]), np.repeat(tops, 2, axis=1))
    ribbons = [
        shapes.outlines(
            [
                shapes.ribbon(
                    places[step],
                    (tops[group, step], tops[group, step] + unit * counts[group]),
                    places[step + 1],
                    (tops[group, step + 1], tops[group, step + 1] + unit * counts[group]),
                )
                for group in groups
                if counts[group]
                for step in range(len(places) - 1)
            ],
            fill=translucent(swatch.colour, 0.7 * swatch.opacity),
        )
        for swatch, groups in palette.series()
    ]
    letters = [
        caption(swatch.letter, places[0], tops[group, 0] + unit * counts[group] / 2, xanchor="left", xshift=9)
        for group, swatch in enumerate(palette.swatches)
        if swatch.letter and unit * counts[group] >= 11
    ]
    return figure(
        [*ribbons, *bars],
        height,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=hidden_axis(0, 100),
        yaxis=hidden_axis(height, 0),
        barmode="overlay",
        annotations=captions + letters,
    )


def _bar(cells: Cells, position: int, code: int, label: str, total: float) -> Trace:
    partition = cells.partitions[position]
    bar = {
        "type": "bar",
        "name": "value",
        "width": THICKNESS,
        "marker": {"color": INK},
        "hoverinfo": "text",
        "zorder": 1,
    }
    hover = f"<b>{text(partition.attribute.name, 40)}: {text(label, 50)}</b><br>{total:,.0f} selected"
    with suppress(EvenhandError):  # no filter can name bins that do not touch
        return bar | {
            "customdata": [{"where": partition.conditions(code)}],
            "hovertext": f"{hover}<br>Click to filter",
        }
    return bar | {"hovertext": hover}
