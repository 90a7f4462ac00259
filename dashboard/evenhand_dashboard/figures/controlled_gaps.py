"""Each group's gap from the reference, unadjusted and after controls. This is Plotly's, for print."""

import math
from typing import Any

from evenhand_dashboard.figures.group_intervals import (
    Dot,
    error_bars,
    interval_dots,
    upright,
    value_and_limits,
)
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.theme import Figure, axis, caption, figure, padded_range, row_axis, text
from evenhand_dashboard.figures.ticks import ticks_of
from evenhand_warehouse.groups import columns
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Measure

ROW = 20
MAX_GROUPS = 10
LONGEST_NAME = 44
REACH = 3  # how far the axis follows an interval, against the furthest dot. A wider one runs off.
LEAST_REACH_OF_A_RATIO = 0.1

KEY = (
    "A line is the 95% interval, and one that reaches the chart's edge goes on beyond it. A filled dot is a"
    " gap that is more than chance."
)


def controlled_gaps(table: GroupTable) -> Figure | None:
    """Returns two dots for each group that has a figure after controls, the worst off first."""
    assert table.controlled
    before, after = table.compared, table.controlled.compared
    places = after.surest_harm_first()
    if not places:
        return None
    measure, adjusted_name = _scale(table, places)
    swatches = Palette.of(table).swatches
    ticks: list[str] = []
    dots: list[Dot] = []
    heights = []
    for place in places[:MAX_GROUPS]:
        index = int(after.groups[place])
        row = table.rows[index]
        ticks.append(f"<b>{text(row.group.label, LONGEST_NAME)}</b>")
        for words, name, compared in (
            ("Unadjusted", measure.name, before),
            ("After controls", adjusted_name, after),
        ):
            value, low, high = value_and_limits(row.fields, name)
            fields = {"gap": value, "gap_low": low, "gap_high": high}
            heights.append(len(ticks))
            ticks.append(f"{words}: {measure.show(value)}")
            dots.append(
                (swatches[index], fields | {"significant": bool(compared.contrast.significant[place])})
            )

    parity = 1 if measure == comparison.RATIO else 0
    low, high = _ends(dots, parity)
    trace = interval_dots(measure, "gap", dots)
    trace.update(y=heights, mode="markers")
    trace["error_x"] |= error_bars([_as_far_as(fields, low, high) for _, fields in dots], "gap")
    title = _title(table, measure)
    if len(places) > MAX_GROUPS:
        title += f" (the worst {MAX_GROUPS} of {len(places)} groups)"
    return figure(
        [trace],
        ROW * len(ticks) + 70,
        margin={"t": 20, "r": 20},
        xaxis=axis(title, range=[low, high], **ticks_of(measure, low, high)),
        yaxis=row_axis(ticks),
        shapes=[upright(parity)],
        annotations=[caption("no gap", parity, 1, yref="paper", yanchor="bottom")],
    )


def _scale(table: GroupTable, places: list[int]) -> tuple[Measure, str]:
    """Returns the ratio if every group has both, or else the difference, and its field after controls."""
    names = comparison.RATIO.name, comparison.RATIO_AFTER_CONTROLS.name
    ratios = [table.rows[table.compared.groups[place]].fields[name] for place in places for name in names]
    if comparison.RATIO in columns.comparing(table) and None not in ratios:
        return comparison.RATIO, comparison.RATIO_AFTER_CONTROLS.name
    return comparison.difference_in(table.tested), comparison.ADJUSTED_DIFFERENCE


def _ends(dots: list[Dot], parity: float) -> list[float]:
    values = [fields["gap"] for _, fields in dots]
    reach = REACH * max(abs(value - parity) for value in values)
    reach = max(reach, LEAST_REACH_OF_A_RATIO * parity) or math.inf
    for _, fields in dots:
        limits = [limit for limit in (fields["gap_low"], fields["gap_high"]) if limit is not None]
        values += [min(max(limit, parity - reach), parity + reach) for limit in limits]
    return padded_range([parity, *filter(math.isfinite, values)], 0.08)


def _as_far_as(fields: dict[str, Any], low: float, high: float) -> dict[str, Any]:
    """Returns a dot's figures with limits that stop at the axis's ends. A missing one is endless."""
    own_low, own_high = fields["gap_low"], fields["gap_high"]
    return fields | {
        "gap_low": low if own_low is None else max(own_low, low),
        "gap_high": high if own_high is None else min(own_high, high),
    }


def _title(table: GroupTable, measure: Measure) -> str:
    assert table.compared.reference is not None
    reference = text(table.rows[table.compared.reference].group.label, LONGEST_NAME)
    if measure == comparison.RATIO:
        return f"Ratio to {reference}"
    return f"Difference from {reference}{', in points' if measure.points else ''}"
