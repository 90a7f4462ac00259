"""A row for each group, with a bar at each position from its share of the pools to that of the places."""

from collections.abc import Sequence

import numpy as np

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.ticks import round_values
from evenhand_warehouse.kinds.queries.by_position import Band, ByPosition
from evenhand_warehouse.kinds.queries.measures import REPRESENTATION, SELECTED, SELECTION_RATE
from evenhand_warehouse.statistics.tally import Floats, divide
from evenhand_warehouse.wording import counted

LEAST_REACH = (
    0.25  # an axis runs at least this far from the line, as a share of it, so that noise looks small
)
MARGIN = 0.06  # of an axis, at each end
# In pixels.
USUAL_HEIGHT = 380
ROW_HEIGHTS = (48, 170)
HEIGHT_OF_A_TICK = 16
MAX_TICKS = 7


def position_shares(counts: ByPosition, palette: Palette, *, are_small: Sequence[bool], top: str) -> Element:
    """Returns the chart.

    Args:
        counts: The places that each group holds.
        palette: The groups to draw, and their colours.
        are_small: Whether each group is small, and so must not stretch the others' axes.
        top: The top in words, such as "the top 10".
    """
    groups = palette.rows()
    reach = _reach(counts, [group for group in groups if not are_small[group]])
    height = int(np.clip(USUAL_HEIGHT / len(groups), *ROW_HEIGHTS))
    drawn = []
    for group in groups:
        swatch = palette.swatches[group]
        scale = _scale(counts.held[group] / counts.places, counts.by_chance[group] / counts.places, reach)
        bars = [
            _bar(counts, group, column, scale=scale, swatch=swatch) for column in range(len(counts.bands))
        ]
        pane = tag("div", _ticks(scale, height), bars, classes="positions", style={"height": f"{height}px"})
        drawn.append(rows.group_row(swatch, pane))

    key = rows.legend_of(
        ("", "Share of the places"), ("of-pools", "Share of the pools"), ("in-top", top.capitalize())
    )
    return tag("div", key, rows.chart([_axis(counts)], drawn, classes="position-shares"))


def _reach(counts: ByPosition, groups: list[int]) -> tuple[float, float]:
    """Returns the least and the greatest ratio of share to line that every axis makes room for."""
    ratios = divide(counts.held[groups], counts.by_chance[groups])
    known = ratios[np.isfinite(ratios)]
    return float(known.min(initial=1 - LEAST_REACH)), float(known.max(initial=1 + LEAST_REACH))


def _scale(shares: Floats, lines: Floats, reach: tuple[float, float]) -> rows.Scale:
    least, greatest = reach
    low = min(least * lines.min(), shares.min())
    high = min(max(greatest * lines.max(), shares.max()), 1)
    if high <= low:  # the model ranks nobody in the group's pools
        high = 1
    margin = MARGIN * (high - low)
    return rows.Scale(low - margin, high + margin)


def _ticks(scale: rows.Scale, height: int) -> Element:
    """Returns round shares, spaced so that their figures neither touch nor leave the row."""
    room = HEIGHT_OF_A_TICK / height
    inset = (scale.high - scale.low) * room / 3
    low = max(scale.low + inset, 0)
    high = min(scale.high - inset, 1)
    most = int(np.clip(height // HEIGHT_OF_A_TICK - 1, 2, MAX_TICKS))
    while len(values := round_values(low, high, most)) < 2:
        most += 1
    if scale.share(values[1]) - scale.share(values[0]) < room:
        values = [values[0], values[-1]]
    ticks = [
        tag("span", rows.as_percentage(value), style={"bottom": per_cent(scale.share(value))})
        for value in values
    ]
    return tag("div", ticks, classes="share-ticks")


def _shading(counts: ByPosition, column: int) -> dict[str, object]:
    return {"--in-top": per_cent(counts.in_top[column] / counts.places[column])}


def _axis(counts: ByPosition) -> Element:
    labels = []
    for column, band in enumerate(counts.bands):
        lines = [tag("span", _short(band.first))]
        if band.last > band.first:
            lines.append(tag("span", f"–{_short(band.last)}"))
        labels.append(tag("div", lines, classes=_classes(band), style=_shading(counts, column)))
    title = tag("div", tag("b", "Position in the list"), classes="axis-title")
    return tag("div", title, tag("div", tag("span"), labels, classes="positions"), classes="axis")


def _short(position: int) -> str:
    if position % 1000 == 0:
        return f"{position // 1000}k"
    return str(position)


def _classes(band: Band) -> str:
    return "position band" if band.last > band.first else "position"


def _bar(counts: ByPosition, group: int, column: int, *, scale: rows.Scale, swatch: Swatch) -> Element:
    band = counts.bands[column]
    places = counts.places[column]
    held = counts.held[group, column]
    by_chance = counts.by_chance[group, column]
    line = scale.share(by_chance / places)
    start, end = sorted([line, scale.share(held / places)])

    share, share_by_chance = (SELECTION_RATE.show(count / places) for count in (held, by_chance))
    where = f"Position {band.first:,}"
    if band.last > band.first:
        where = f"Positions {band.first:,} to {band.last:,}"
    tip = [
        swatch.label,
        f"{where}, in {counted(int(counts.lists[column]), 'list')}",
        f"Holds {SELECTED.show(held)} of {counted(int(places), 'place')}: {share}",
        f"Its share of the pools would give {SELECTED.show(by_chance)}: {share_by_chance}",
    ]
    if by_chance:
        tip.append(f"That is a ratio of {REPRESENTATION.show(held / by_chance)}")
    return tag(
        "div",
        tag(
            "i", classes="departure mark", style={"bottom": per_cent(start), "height": per_cent(end - start)}
        ),
        tag("i", classes="pool-line", style={"bottom": per_cent(line)}),
        classes=_classes(band),
        style=_shading(counts, column),
        tip=tip,
    )
