"""Each group's ratio to the reference at every stage and over all of them, for reports and notebooks."""

from collections.abc import Collection, Sequence

from evenhand_dashboard.figures.group_intervals import Dot, interval_dots, upright
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import Figure, axis, caption, figure, row_axis, text
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.measures.comparison import RATIO

ROW = 17
MAX_ROWS = 44  # so that it fits a page
LONGEST_NAME = 44
LEAST_END = 1.25
GREATEST_END = 2  # for an interval: a small group's would squeeze all the others, so it runs off

KEY = (
    "A dot is a group's rate over the reference's at that stage, and its line the 95% interval. A filled dot"
    " differs from 1 by more than chance. Groups that are too small to compare are not drawn."
)


def stage_ratios(
    whole: GroupTable, tables: Sequence[GroupTable], palette: Palette, *, leaving_out: Collection[Group] = ()
) -> Figure:
    """Returns a block of rows for each stage's table, and a last one for the whole, which has the palette."""
    swatches = palette.by_group(whole)
    most = max(MAX_ROWS // (len(tables) + 1) - 1, 1)
    ticks: list[str] = []
    dots: list[Dot] = []
    places = []
    for table in [*tables, whole]:
        compared = [row for row in _compared(table) if row.group not in leaving_out]
        ticks.append(_heading(table, shown=min(most, len(compared)), compared=len(compared)))
        for row in compared[:most]:
            places.append(len(ticks))
            ticks.append(f"{text(row.group.label, LONGEST_NAME)}: {RATIO.show(row.fields[RATIO.name])}")
            dots.append((swatches.get(row.group, Swatch(row.group.label)), row.fields))

    trace = interval_dots(RATIO, RATIO.name, dots)
    trace.update(y=places, mode="markers")
    trace["marker"]["size"] = 8
    ends = [LEAST_END]
    for _, fields in dots:
        ends += [fields[RATIO.name], min(fields[f"{RATIO.name}_high"] or 0, GREATEST_END)]
    lines = {LARGE_RATIO: ("0.80 ", "right"), 1: (" even", "left")}
    return figure(
        [trace],
        ROW * len(ticks) + 70,
        margin={"t": 20, "r": 20},
        xaxis=axis("Ratio to the reference group", range=[-0.03, 1.03 * max(ends)]),
        yaxis=row_axis(ticks),
        shapes=[upright(value) for value in lines],
        annotations=[
            caption(words, value, 1, xanchor=anchor, yref="paper", yanchor="bottom")
            for value, (words, anchor) in lines.items()
        ],
    )


def _compared(table: GroupTable) -> list[GroupRow]:
    """Returns the rows that have a ratio, the most surely worse off first."""
    compared = table.compared
    rows = [table.rows[compared.groups[place]] for place in compared.surest_harm_first()]
    return [row for row in rows if row.fields[RATIO.name] not in (None, float("inf"))]


def _heading(table: GroupTable, *, shown: int, compared: int) -> str:
    outcomes = table.outcomes
    stage = across_stages.label(outcomes.stage, outcomes.came_from) if outcomes.stage else "All stages"
    name = f"<b>{text(stage, LONGEST_NAME)}</b>"
    reference = table.compared.reference
    if reference is None or not compared:
        return f"{name}: nothing compared"
    heading = f"{name}, against {text(table.rows[reference].group.label, LONGEST_NAME)}"
    if shown < compared:
        heading += f" (worst {shown} of {compared})"
    return heading
