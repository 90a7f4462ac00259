"""The first tab of an audit of links, in which people are suggested to people."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures import rows
from evenhand_dashboard.kinds.recommendation import users
from evenhand_dashboard.pages import group_panels, outcome_panels
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.kinds.recommendation.link_measures import (
    OF_ONES_OWN_GROUP,
    OWN_GROUP_EXCESS,
    OWN_GROUP_FRIENDS,
    OWN_GROUP_SUGGESTIONS,
)
from evenhand_warehouse.store.run import Run

MODEL = Panel(
    name="suggester",
    title="Model",
    help=[
        "Some links were held out, in both directions, and a person's suggestions are judged by how many of"
        " their held-out friends they find. Nobody is offered themselves or a present friend."
    ],
    draw=lambda analysis: Drawn(None, outcome_panels.showing(analysis)),
    numbers=lambda analysis: [analysis.summary],
    form="content",
    holds_controls=True,
)
ROOM_FOR_FIGURES = 1.12
SERIES = ((OWN_GROUP_FRIENDS, "Present friends", "outline"), (OWN_GROUP_SUGGESTIONS, "Suggestions", "filled"))


def _draw_own_group(analysis: Analysis) -> Drawn:
    palette = analysis.palette
    scale = rows.Scale(0, ROOM_FOR_FIGURES)
    drawn = []
    for group in palette.rows():
        swatch = palette.swatches[group]
        fields = analysis.table.rows[group].fields
        if fields[OWN_GROUP_EXCESS.name] is None:
            continue
        bars = [
            (fill, fields[measure.name], measure.show(fields[measure.name])) for measure, _, fill in SERIES
        ]
        tip = [swatch.label]
        for measure in (OWN_GROUP_FRIENDS, OWN_GROUP_SUGGESTIONS, OWN_GROUP_EXCESS):
            tip.append(f"{measure.title}: {measure.show_with_limits(fields)}")
        drawn.append(rows.group_row(swatch, rows.bars(scale, *bars, tip=tip)))
    if not drawn:
        return Drawn(None, f"There is nothing to show, since {OWN_GROUP_EXCESS.undefined}.")
    key = rows.legend_of(*((fill, name) for _, name, fill in SERIES))
    chart = rows.chart([rows.axis("Share in their own group", scale, rows.as_percentage)], drawn, corner=key)
    note = "Where the lower bar is the longer, suggestions stay within the group more than friendships do."
    return Drawn(chart, note, partial=palette.partial)


def _own_group_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    names = [measure.name + end for measure in OF_ONES_OWN_GROUP for end in ENDS]
    return [
        {"group": row.group.label, **{name: row.fields[name] for name in names}}
        for row in analysis.table.rows
    ]


OWN_GROUP = Panel(
    name="own-group",
    title="Do suggestions stay within a group?",
    help=[
        "The share of a person's present friends who are in their own group, and the same share of their"
        " suggestions, averaged over the group. People whose group is not known are left out of both.",
        "The second minus the first is the own-group excess, which has an interval above and a test in the"
        " findings. A person's own group is their row here, so other attributes, bins or merges change it.",
    ],
    draw=_draw_own_group,
    numbers=_own_group_numbers,
    form="content",
)
PANELS = (MODEL, OWN_GROUP)


def explore(run: Run) -> Cards:
    """Returns the cards of the first tab."""
    measures = outcomes_of(run, kind_of(run).question()).measures
    beside = [*outcome_panels.leading_cards(), OWN_GROUP.card(), users.cards(run)]
    return beside, [group_panels.groups_card(measures)]
