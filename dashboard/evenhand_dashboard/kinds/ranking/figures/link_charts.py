"""Charts of rows on a ranking's links: whom one group's are with, and what they bring each group."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.gap_charts import bar, bars, scale_of_bars
from evenhand_dashboard.figures.palette import Swatch
from evenhand_warehouse.kinds.ranking.why.links import Partners
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import percent

# The parts of a group's score: each one's field, class and meaning.
SOURCES = (
    ("from_own_group", "", "own members"),
    ("from_others", "hatched", "others"),
    ("from_restarts", "pale", "no link"),
)


def link_partners(partners: Partners, swatches: Mapping[int, Swatch]) -> Element:
    """Returns the share of one group's links that is with each of these groups, given by their rows."""
    panes: list[tuple[str, Floats, Floats]] = [
        ("Share of its links", partners.outgoing, partners.outgoing_at_random)
    ]
    if partners.directed:
        panes = [
            ("Links to it come from", partners.incoming, partners.incoming_at_random),
            ("Its own links go to", partners.outgoing, partners.outgoing_at_random),
        ]
    shown = list(swatches)
    shares: list[float] = []
    for _, actual, at_random in panes:
        shares += [*actual[shown], *at_random[shown]]
    scale = scale_of_bars(shares)
    drawn = []
    for row, swatch in swatches.items():
        pairs = [_beside(scale, actual[row], at_random[row]) for _, actual, at_random in panes]
        drawn.append(rows.group_row(swatch, *pairs))
    axes = [rows.axis(tag("b", title), scale, rows.as_percentage, most=3) for title, _, _ in panes]
    key = rows.legend_of(("", "actual"), ("outline", "at random"))
    return rows.chart(axes, drawn, classes="labelled-bars", corner=key)


def _beside(scale: rows.Scale, share: float, yardstick: float) -> Element:
    """Returns a share's bar, over the outline of what it is set against."""
    first = bar(scale, None, "none") if math.isnan(share) else bar(scale, share, percent(share))
    return bars([first, bar(scale, yardstick, percent(yardstick), classes="outline")])


def score_sources(records: Sequence[Mapping[str, Any]], swatches: Sequence[Swatch]) -> Element:
    """Returns each group's share of all score beside its share of the nodes, and where its score is from."""
    scale = scale_of_bars([max(record["node_share"], record["score_share"] or 0) for record in records])
    drawn = []
    for record, swatch in zip(records, swatches, strict=True):
        shares = _beside(scale, record["score_share"] or 0, record["node_share"])
        drawn.append(rows.group_row(swatch, shares, _parts_of_score(record, swatch)))
    of_all = [tag("b", "Share of all"), rows.legend_of(("", "score"), ("outline", "nodes"))]
    parts = [tag("b", "Its score comes from"), rows.legend_of(*((fill, words) for _, fill, words in SOURCES))]
    axes = [
        rows.axis(of_all, scale, rows.as_percentage, most=3),
        rows.axis(parts, rows.Scale(0, 1), rows.as_percentage, most=3),
    ]
    return rows.chart(axes, drawn, classes="labelled-bars score-sources")


def _parts_of_score(record: Mapping[str, Any], swatch: Swatch) -> Element:
    if record["from_own_group"] is None:
        return rows.pane(tag("span", "no score", classes="nothing"))
    shares = [max(record[name], 0) for name, _, _ in SOURCES]
    parts = []
    tip = [swatch.label]
    for share, (_, fill, words) in zip(shares, SOURCES, strict=True):
        parts.append(tag("i", classes=f"mark sample {fill}", style={"width": per_cent(share)}))
        tip.append(f"From {words}: {percent(share)}")
    figures = tag("div", " · ".join(map(percent, shares)), classes="bar")
    return bars([tag("div", parts, classes="bar stacked"), figures], tip=tip)
