"""The panel of each group's share at each position, against its share of the pools."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.queries import answers
from evenhand_dashboard.kinds.queries.figures.position_shares import position_shares
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.kinds.queries.by_position import ByPosition


def _by_position(analysis: Analysis) -> ByPosition:
    return analysis.remember(
        "by position", lambda: ByPosition.of(answers.results(analysis), analysis.table.cells)
    )


def _draw(analysis: Analysis) -> Drawn:
    results = answers.results(analysis)
    if len(analysis.table.rows) < 2 and results.has_whole_pools:
        return Drawn(None, "Tick an attribute of the candidates, to see who holds each position.")
    counts = _by_position(analysis)
    if not counts.bands:
        return Drawn(None, f"{results.model.label} ranks nobody in these queries.")
    palette = analysis.palette
    notes = ["Chance alone moves these bars, most of all a small group's. Only the top as a whole is tested."]
    if not results.has_whole_pools:
        notes.append(
            "Those whom the filter leaves out hold places too, so the shares need not add up to 100%."
        )
    if palette.partial:
        notes.append("The coloured groups are drawn, and those that are worst off. The CSV has all.")
    are_small = [row.fields["small"] for row in analysis.table.rows]
    chart = position_shares(counts, palette, are_small=are_small, top=results.name)
    return Drawn(chart, " ".join(notes), partial=palette.partial)


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    counts = _by_position(analysis)
    records = []
    for group, row in enumerate(analysis.table.rows):
        for column, band in enumerate(counts.bands):
            places = int(counts.places[column])
            held = float(counts.held[group, column])
            by_chance = float(counts.by_chance[group, column])
            fields = {
                "first_position": band.first,
                "last_position": band.last,
                "lists": int(counts.lists[column]),
                "places": places,
                "held": held,
                "held_by_chance": by_chance,
                "share": held / places,
                "share_by_chance": by_chance / places,
            }
            records.append(flatten(row.group.as_dict(), fields))
    return records


PANEL = Panel(
    name="positions",
    title="Share at each position",
    help=[
        "The line is the group's share of the pools: what it would hold at a position if every list were"
        " shuffled. It changes with depth, since only large pools have deep positions. A bar runs from there"
        " to the share that the group does hold: upward for more, and downward for less.",
        "Each row has its own axis, drawn so that bars of one length stand for about the same ratio of share"
        " to line. Candidates who tie share their places. Deep positions are put together in bands.",
        "The shaded positions are the top. Where that is a share of each pool, a position is in the top of"
        " only some lists, and is shaded more lightly. Hover for the counts, and click a row to follow its"
        " group.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
)
