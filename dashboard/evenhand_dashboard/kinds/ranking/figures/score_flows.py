"""Where score comes from: for groups as a Sankey diagram, and for one node as a small graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evenhand_dashboard.figures.palette import Palette, Swatch, translucent
from evenhand_dashboard.figures.theme import GREY, MUTED, Figure, caption, figure, hidden_axis, text
from evenhand_dashboard.kinds.ranking.figures import shapes
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.flows import flows
from evenhand_warehouse.wording import counted, percent

MAX_SOURCES, ROW = 7, 26
RESTARTS = Swatch("restarts", MUTED)


def score_flows(selection: Selection, cells: Cells, palette: Palette) -> Figure:
    found, series = flows(selection, cells), palette.series()
    givers = [*series, (Swatch("filtered out"), [len(cells.sizes)])]
    amounts = np.array(
        [[found.between[rows][:, columns].sum() for _, columns in series] for _, rows in givers]
        + [[found.teleport[columns].sum() for _, columns in series]]
    ) / (found.totals.sum() or 1)
    left, right = [*(swatch for swatch, _ in givers), RESTARTS], [swatch for swatch, _ in series]
    sums = [amounts.sum(axis=1), amounts.sum(axis=0)]
    used = [np.flatnonzero(side) for side in sums]
    sources, targets = np.nonzero(amounts[np.ix_(*used)])
    swatches = [*(left[n] for n in used[0]), *(right[n] for n in used[1])]
    shares = [side[kept] for side, kept in zip(sums, used, strict=True)]
    labels = [
        # The left side repeats the right, so a letter is enough there.
        f"{s.letter if s.letter and n < len(used[0]) else f'{s.letter} {text(s.label, 26)}'}:"
        f" {percent(share)}"
        for n, (s, share) in enumerate(zip(swatches, np.concatenate(shares), strict=True))
    ]
    middles = np.concatenate([_middles(side) for side in shares]).tolist()
    node = {
        "customdata": labels,
        "color": [swatch.colour for swatch in swatches],
        "x": [0.001] * len(used[0]) + [0.999] * len(used[1]),
        "y": middles,
        "pad": 12,
        "thickness": 12,
        "line": {"width": 0},
        "hovertemplate": "%{customdata}<extra></extra>",
    }
    ends = [(swatches[s], swatches[len(used[0]) + t]) for s, t in zip(sources, targets, strict=True)]
    link = {
        "source": sources.tolist(),
        "target": (len(used[0]) + targets).tolist(),
        "value": amounts[np.ix_(*used)][sources, targets].tolist(),
        "color": [translucent(a.colour, 0.06 if a.faded and b.faded else 0.28) for a, b in ends],
        "label": [f"{text(a.label, 40)} → {text(b.label, 40)}" for a, b in ends],
        "hovertemplate": "%{label}: %{value:.1%}<extra></extra>",
    }
    titles = [
        caption(words, x, 1, xref="paper", yref="paper", xanchor=anchor, yanchor="bottom", yshift=6)
        for words, x, anchor in (("Passed on by", 0, "right"), ("Share of all score", 1, "left"))
    ]
    # Plotly's own labels would lie across the links.
    sides = [(0, "right", -8)] * len(used[0]) + [(1, "left", 8)] * len(used[1])
    names = [
        caption(label, x, 1 - y, xref="paper", yref="paper", xanchor=anchor, yanchor="middle", xshift=shift)
        for label, y, (x, anchor, shift) in zip(labels, middles, sides, strict=True)
    ]
    return figure(
        [{"type": "sankey", "arrangement": "fixed", "node": node, "link": link}],
        max(340, 36 * len(used[0])),
        margin={"t": 26, "b": 10, "l": 125, "r": 210},
        annotations=[*titles, *names],
    )


def _middles(shares: Any) -> Any:
    """Plotly would otherwise order the groups anew on each side."""
    room = 12 / max(304, 36 * len(shares))
    heights = shares / shares.sum() * (1 - room * (len(shares) - 1)) + room
    return np.cumsum(heights) - heights / 2 - room / 2


def node_sources(
    node: Mapping[str, Any],
    sources: Sequence[Mapping[str, Any]],
    teleport: float,
    swatches: Mapping[Group, Swatch],
) -> Figure:
    def swatch_of(row: Mapping[str, Any]) -> Swatch:
        return swatches.get(row["group"], Swatch(""))

    rows = [
        (f"{text(s['id'], 16)} (rank {s['rank']:,})", s["score"], swatch_of(s), s["id"])
        for s in sources[:MAX_SOURCES]
    ]
    if rest := sources[MAX_SOURCES:]:
        rows.append((counted(len(rest), "other node"), sum(s["score"] for s in rest), Swatch(""), None))
    rows += [("restarts", teleport, RESTARTS, None)] * bool(teleport or not rows)
    middle, whole = (len(rows) - 1) / 2, node["score"] or 1
    links = [
        shapes.outlines(
            [shapes.curve(0, 100 * y, 100, 100 * middle)],
            line=translucent(GREY, 0.7),
            width=1 + 16 * part / whole,
        )
        for y, (_, part, _, _) in enumerate(rows)
    ]
    marked = [*(swatch for _, _, swatch, _ in rows), swatch_of(node)]
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [0] * len(rows) + [100],
        "y": [*range(0, 100 * len(rows), 100), 100 * middle],
        "marker": {"size": [17] * len(rows) + [26], "color": [swatch.colour for swatch in marked]},
        "text": [swatch.letter for swatch in marked],
        "textfont": {"size": 10, "color": [swatch.ink for swatch in marked]},
        "customdata": [{"node": id, "set": {"node": id}} if id else {} for *_, id in rows]
        + [{"node": node["id"]}],
        "hovertext": [text(swatch.label, 60) for swatch in marked],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    words = [
        caption(f"{label}: <b>{percent(part / whole)}</b>", 0, 100 * y, xanchor="right", xshift=-12)
        for y, (label, part, _, _) in enumerate(rows)
    ]
    return figure(
        [*links, marks],
        ROW * len(rows) + 30,
        margin={"l": 215, "r": 60},
        xaxis=hidden_axis(0, 100),
        yaxis=hidden_axis(100 * len(rows) + 10, -70),
        annotations=[*words, caption(text(node["id"], 16), 100, 100 * middle, yshift=-24)],
    )
