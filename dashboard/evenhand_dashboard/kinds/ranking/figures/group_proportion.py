"""Each group's share of the population, of the base's selection and of the model's."""

from typing import NamedTuple

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.ranking.measures import BASE_SELECTED, SELECTED
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import percent

ROOM_FOR_FIGURES = 1.2  # the axis runs this far beyond the longest bar
TITLE = "Share of nodes"


class _Whole(NamedTuple):
    """The nodes that shares are of."""

    name: str
    counts: Floats  # of each group
    fill: str  # the class of its bars when they stand side by side

    def share_of(self, groups: list[int]) -> float:
        if not self.counts.any():
            return 0.0
        return float(self.counts[groups].sum() / self.counts.sum())

    def in_words(self, groups: list[int]) -> str:
        members = f"{self.counts[groups].sum():,.0f} of {self.counts.sum():,.0f}"
        return f"{self.name}: {members} ({percent(self.share_of(groups))})"


def _wholes(selection: Selection, table: GroupTable) -> list[_Whole]:
    cells = table.cells
    wholes = [_Whole("Population", cells.sizes, "outline")]
    if selection.base != selection.model:
        wholes.append(_Whole(selection.base.label, cells[BASE_SELECTED].total, "hatched"))
    wholes.append(_Whole(selection.model.label, cells[SELECTED].total, "solid"))
    return wholes


def _tooltip(swatch: Swatch, groups: list[int], wholes: list[_Whole]) -> list[str]:
    return [swatch.label, *(whole.in_words(groups) for whole in wholes)]


def stacked(selection: Selection, table: GroupTable, palette: Palette) -> Element:
    """Returns a bar for the population and for each selection, divided among the groups."""
    wholes = _wholes(selection, table)
    series = palette.series(palette.rows())
    drawn = []
    for whole in wholes:
        parts = []
        for swatch, groups in series:
            share = whole.share_of(groups)
            part = tag(
                "div",
                tag("span", swatch.letter, tag("span", f" {percent(share)}")),
                classes="share",
                style=swatch.style | {"width": per_cent(share)},
                tip=_tooltip(swatch, groups, wholes),
                data_group=swatch.key,
            )
            parts.append(part)
        drawn.append(rows.row(whole.name, rows.pane(tag("div", parts, classes="shares"))))
    return rows.chart(
        [rows.axis(TITLE, rows.Scale(0, 1), rows.as_percentage, most=6)], drawn, classes="stacked"
    )


def side_by_side(selection: Selection, table: GroupTable, palette: Palette) -> Element:
    """Returns a row for each group, with a bar for its share of the population and of each selection."""
    wholes = _wholes(selection, table)
    longest = 0.0
    for whole in wholes:
        longest = max(longest, *(whole.share_of([group]) for group in palette.rows()))
    scale = rows.Scale(0, longest * ROOM_FOR_FIGURES)
    drawn = []
    for group in palette.rows():
        swatch = palette.swatches[group]
        values = [(whole.fill, whole.share_of([group]), percent(whole.share_of([group]))) for whole in wholes]
        drawn.append(rows.group_row(swatch, rows.bars(scale, *values, tip=_tooltip(swatch, [group], wholes))))
    key = rows.legend_of(*((whole.fill, whole.name) for whole in wholes))
    return rows.chart([rows.axis(TITLE, scale, rows.as_percentage)], drawn, corner=key)
