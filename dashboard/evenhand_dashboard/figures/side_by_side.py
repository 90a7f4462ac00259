"""Every model's gaps from the reference on one axis, before and after any controls."""

from dataclasses import replace

from evenhand_dashboard.figures.group_intervals import (
    ROW,
    Dot,
    interval_dots,
    upright,
    value_and_limits,
    value_axis,
)
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import (
    ACCENT,
    MUTED,
    Figure,
    caption,
    figure,
    row_axis,
    row_height,
    wrapped,
)
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.reference_gaps import ADJUSTED, gap_measures, p_value_name, parity_of
from evenhand_warehouse.side_by_side import SideBySide
from evenhand_warehouse.statistics.intervals import ALPHA

MAX_LINES = 24
KEY = "A line is the 95% interval. A filled dot is more than chance, and a hollow one could be chance."


def gaps_side_by_side(sides: SideBySide) -> Figure:
    """Returns a row for each gap. They are ratios if any model has those, since models' units may differ."""
    as_ratios = sides.has_ratios
    dots: list[Dot] = []
    values: list[float | None] = []
    for line in sides.lines[:MAX_LINES]:
        for gap in sides.gaps(line, as_ratios=as_ratios):
            if line.fields[gap.name] is None:
                continue
            swatch = Swatch(f"{line.model} · {line.group.label}", ACCENT)
            if gap.name.startswith(ADJUSTED):
                swatch = Swatch(f"{swatch.label}, after controls", ACCENT)
            elif sides.controls:
                swatch = Swatch(f"{swatch.label}, unadjusted", MUTED)
            p = line.fields[p_value_name(gap)]
            fields = {f"gap{end}": line.fields[gap.name + end] for end in ENDS}
            dots.append((swatch, fields | {"significant": p is not None and p < ALPHA}))
            values += value_and_limits(fields, "gap")

    [measure] = gap_measures(sides.lines[0].measure, as_ratios=as_ratios, with_controls=False)
    measure = replace(measure, title=f"{measure.title} {'to' if as_ratios else 'from'} the reference group")
    parity = parity_of(measure)
    ticks = [wrapped(swatch.label, 44) for swatch, _ in dots]
    return figure(
        [interval_dots(measure, "gap", dots)],
        row_height(ticks, ROW) * len(dots) + 84,
        margin={"t": 22, "r": 20},
        xaxis=value_axis(measure, [parity, *values]),
        yaxis=row_axis(ticks) | {"range": [len(dots) - 0.6, -0.9]},
        shapes=[upright(parity)],
        annotations=[caption("parity", parity, 1, yref="paper", yanchor="bottom")],
    )
