"""Each group's share of the population, of the base's selection and of the model's."""

from typing import NamedTuple

from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import MUTED, Figure, Trace, axis, figure, row_axis, row_height, text
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.ranking.measures import BASE_SELECTED, SELECTED
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import percent

# A narrower part of a bar has no room for these.
MIN_SHARE_FOR_FIGURE = 0.13
MIN_SHARE_FOR_LETTER = 0.035


class _Whole(NamedTuple):
    """The nodes that shares are of."""

    name: str
    counts: Floats  # of each group
    pattern: str  # that fills its bars when they stand side by side

    def share_of(self, groups: list[int]) -> float:
        if not self.counts.any():
            return 0.0
        return float(self.counts[groups].sum() / self.counts.sum())

    def hover(self, swatch: Swatch, groups: list[int]) -> str:
        part = (
            f"{self.counts[groups].sum():,.0f} of {self.counts.sum():,.0f} ({percent(self.share_of(groups))})"
        )
        return f"<b>{text(swatch.label, 50)}</b><br>{text(self.name, 40)}: {part}"


def _wholes(selection: Selection, table: GroupTable) -> list[_Whole]:
    cells = table.cells
    wholes = [_Whole("Population", cells.sizes, ".")]
    if selection.base != selection.model:
        wholes.append(_Whole(selection.base.label, cells[BASE_SELECTED].total, "/"))
    wholes.append(_Whole(selection.model.label, cells[SELECTED].total, ""))
    return wholes


def _bars(shares: list[float], hover: list[str], **settings: object) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "y": list(range(len(shares))),
        "hovertext": hover,
        "hoverinfo": "text",
        "textangle": 0,
        **settings,
    }


def _inside_label(swatch: Swatch, share: float) -> str:
    if share >= MIN_SHARE_FOR_FIGURE:
        return f"{swatch.letter} {percent(share)}"
    if share >= MIN_SHARE_FOR_LETTER:
        return swatch.letter
    return ""


def stacked(selection: Selection, table: GroupTable, palette: Palette) -> Figure:
    """Returns a bar for the population and for each selection, divided among the groups."""
    wholes = _wholes(selection, table)
    traces = []
    for swatch, groups in palette.series():
        shares = [whole.share_of(groups) for whole in wholes]
        bars = _bars(
            shares,
            [whole.hover(swatch, groups) for whole in wholes],
            marker={
                "color": swatch.colour,
                "opacity": swatch.opacity,
                "line": {"color": "white", "width": 1},
            },
            text=[_inside_label(swatch, share) for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            textfont={"size": 10, "color": swatch.ink},
        )
        traces.append(bars)
    return figure(
        traces,
        122,
        margin={"r": 16, "t": 0},
        barmode="stack",
        bargap=0.25,
        xaxis=axis("Share of nodes", tickformat=".0%", range=[0, 1]),
        yaxis=row_axis([text(whole.name, 18) for whole in wholes]),
    )


def side_by_side(selection: Selection, table: GroupTable, palette: Palette) -> Figure:
    """Returns a row for each group, with a bar for its share of the population and of each selection."""
    series = palette.series()
    colours = [swatch.colour for swatch, _ in series]
    opacities = [swatch.opacity for swatch, _ in series]
    traces = []
    longest = 0.0
    for whole in _wholes(selection, table):
        shares = [whole.share_of(groups) for _, groups in series]
        longest = max(longest, *shares)
        pattern = {"shape": whole.pattern, "size": 4, "solidity": 0.35}
        slot = f"pattern{whole.pattern}"
        bars = _bars(
            shares,
            [whole.hover(swatch, groups) for swatch, groups in series],
            marker={
                "color": colours,
                "opacity": opacities,
                "pattern": pattern,
                "line": {"color": colours, "width": 1},
            },
            text=[percent(share) for share in shares],
            textposition="outside",
            constraintext="none",
            textfont={"size": 10},
            offsetgroup=slot,
            showlegend=False,
        )
        legend_entry = {
            "type": "bar",
            "orientation": "h",
            "x": [None],
            "y": [None],
            "name": text(whole.name, 14),
            "marker": {"color": MUTED, "pattern": pattern},
            "offsetgroup": slot,
        }
        traces += [bars, legend_entry]
    ticks = [swatch.tick for swatch, _ in series]
    return figure(
        traces,
        row_height(ticks, 44) * len(series) + 66,
        margin={"t": 24},
        showlegend=True,
        barmode="group",
        bargap=0.2,
        xaxis=axis("Share of nodes", tickformat=".0%", range=[0, longest * 1.22]),
        yaxis=row_axis(ticks),
    )
