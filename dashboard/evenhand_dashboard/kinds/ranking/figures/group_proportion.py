"""Each group's share of the population, of the base's selection and of the model's."""

from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.theme import MUTED, Figure, Trace, axis, figure, row_axis, row_height, text
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.ranking.measures import BASE_SELECTED, SELECTED
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import percent


def _wholes(selection: Selection, table: GroupTable) -> list[tuple[str, Floats]]:
    cells = table.cells
    base = [(selection.base.label, cells[BASE_SELECTED].total)] if selection.base != selection.model else []
    return [("Population", cells.sizes), *base, (selection.model.label, cells[SELECTED].total)]


def _bar(shares: list[float], hover: list[str], **settings: object) -> Trace:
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


def _share(counts: Floats, groups: list[int]) -> float:
    return float(counts[groups].sum() / counts.sum()) if counts.any() else 0.0


def _hover(label: str, whole: str, counts: Floats, groups: list[int]) -> str:
    part = f"{counts[groups].sum():,.0f} of {counts.sum():,.0f} ({percent(_share(counts, groups))})"
    return f"<b>{text(label, 50)}</b><br>{text(whole, 40)}: {part}"


def stacked(selection: Selection, table: GroupTable, palette: Palette) -> Figure:
    wholes = _wholes(selection, table)
    traces = []
    for swatch, groups in palette.series():
        shares = [_share(counts, groups) for _, counts in wholes]
        words = [
            f"{swatch.letter} {percent(s)}" if s >= 0.13 else swatch.letter * (s >= 0.035) for s in shares
        ]
        traces.append(
            _bar(
                shares,
                [_hover(swatch.label, name, counts, groups) for name, counts in wholes],
                marker={
                    "color": swatch.colour,
                    "opacity": swatch.opacity,
                    "line": {"color": "white", "width": 1},
                },
                text=words,
                textposition="inside",
                insidetextanchor="middle",
                textfont={"size": 10, "color": swatch.ink},
            )
        )
    return figure(
        traces,
        122,
        margin={"r": 16, "t": 0},
        barmode="stack",
        bargap=0.25,
        xaxis=axis("Share of nodes", tickformat=".0%", range=[0, 1]),
        yaxis=row_axis([text(name, 18) for name, _ in wholes]),
    )


def side_by_side(selection: Selection, table: GroupTable, palette: Palette) -> Figure:
    series = palette.series()
    traces, widest = [], 0.0
    wholes = _wholes(selection, table)
    for (name, counts), pattern in zip(
        wholes, (".", "/", "") if len(wholes) == 3 else (".", ""), strict=True
    ):
        shares = [_share(counts, groups) for _, groups in series]
        widest = max(widest, *shares)
        fill = {"pattern": {"shape": pattern, "size": 4, "solidity": 0.35}}
        colours = [swatch.colour for swatch, _ in series]
        traces += [
            _bar(
                shares,
                [_hover(swatch.label, name, counts, groups) for swatch, groups in series],
                marker={"color": colours, "opacity": [swatch.opacity for swatch, _ in series], **fill}
                | {"line": {"color": colours, "width": 1}},
                text=[percent(share) for share in shares],
                textposition="outside",
                constraintext="none",
                textfont={"size": 10},
                offsetgroup=f"pattern{pattern}",
                showlegend=False,
            ),
            {"type": "bar", "orientation": "h", "x": [None], "y": [None], "name": text(name, 14)}
            | {"marker": {"color": MUTED, **fill}, "offsetgroup": f"pattern{pattern}"},
        ]
    ticks = [swatch.tick for swatch, _ in series]
    return figure(
        traces,
        row_height(ticks, 44) * len(series) + 66,
        margin={"t": 24},
        showlegend=True,
        barmode="group",
        bargap=0.2,
        xaxis=axis("Share of nodes", tickformat=".0%", range=[0, widest * 1.22]),
        yaxis=row_axis(ticks),
    )
