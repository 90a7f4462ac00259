"""The panels that set two models side by side: rank mapping, group proportion and group shift."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.attributes import NOBODY
from evenhand_dashboard.kinds.ranking.figures import group_proportion
from evenhand_dashboard.kinds.ranking.figures.group_shift import group_shift
from evenhand_dashboard.kinds.ranking.figures.rank_mapping import positions_of, rank_mapping
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import legend
from evenhand_dashboard.pages.panels import Drawn, Panel, aria
from evenhand_warehouse.kinds.ranking import clusters
from evenhand_warehouse.kinds.ranking.mapping import RankMapping
from evenhand_warehouse.kinds.ranking.measures import SHIFT
from evenhand_warehouse.kinds.ranking.nodes import Nodes, details, with_id
from evenhand_warehouse.kinds.ranking.selection import COHORTS
from evenhand_warehouse.wording import counted

VISIBLE_HEIGHT = 480
COHORT_TITLES = {"either": "In either selection", "selected": "Selected by the model", "all": "All nodes"}


def _draw_mapping(analysis: Analysis) -> Drawn:
    mapping, spotlight = answers.mapping(analysis), answers.spotlight(analysis)
    if not len(mapping.nodes):
        return NOBODY
    lines: list[Any] = [html.Div(legend(analysis), className="legend"), html.P(_counts(mapping))]
    if (followed := spotlight.followed(mapping)) is not None:
        clear = html.A("Stop following", href=analysis.view.changed({"cluster": None}).link)
        lines.append(html.P([f"Following a cluster of {counted(int(followed.sum()), 'node')}. ", clear]))
    if spotlight.node:
        lines.append(html.P(_found(analysis, spotlight.node), className="found"))
    figure = rank_mapping(mapping, analysis.palette, spotlight)
    if figure["layout"]["height"] > VISIBLE_HEIGHT:
        lines.insert(0, html.P("Scroll the list for later ranks, or raise δ for fewer clusters."))
    return Drawn(figure, lines)


def _counts(mapping: RankMapping) -> str:
    base, model = mapping.base, mapping.model
    if base.positions.label == model.positions.label:
        return f"{counted(base.clusters, 'cluster')}. The base and the model are the same, so nobody moves."
    entering = int((model.positions.selected & ~base.positions.selected).sum())
    leaving = int((base.positions.selected & ~model.positions.selected).sum())
    said = f"{counted(base.clusters, 'cluster')} under the base, {model.clusters:,} under the model."
    if mapping.details is None:
        joined = base.clusters > len(base.boxes) or model.clusters > len(model.boxes)
        said += f" Each bar shows the group shares of {'several clusters' if joined else 'a cluster'}."
    ring = ", drawn as diamonds" if mapping.details and entering + leaving else ""
    return (
        f"{said} {counted(entering, 'node enters', 'nodes enter')} the selection and"
        f" {counted(leaving, 'leaves', 'leave')}{ring}."
    )


def _found(analysis: Analysis, node: str) -> str:
    asked = answers.selection(analysis), analysis.table.cells, with_id(node)
    nodes = Nodes.where(*asked)
    if not len(nodes):
        return f"No node{' that the filter keeps' if analysis.question.where else ''} has the id “{node}”."
    attributes = ", ".join(f"{name} {value}" for name, value in details(*asked)[0].attributes.items())
    outside = "" if nodes.base.selected[0] or nodes.model.selected[0] else " It is outside the selection."
    return f"{node}{f' ({attributes})' if attributes else ''}. {'; '.join(positions_of(nodes, 0))}.{outside}"


def _mapping_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    mapping, table = answers.mapping(analysis), analysis.table
    ids = [detail.id for detail in details(answers.selection(analysis), table.cells, COHORTS["either"])]
    rows = [
        {"id": id, "group": table.rows[group].group.label}
        for id, group in zip(ids, mapping.nodes.group, strict=True)
    ]
    for name, side in mapping.sides.items():
        for row, rank, score, box in zip(
            rows, side.positions.rank, side.positions.score, side.box, strict=True
        ):
            row[f"{name}_rank"] = None if np.isnan(rank) else int(rank)
            row[f"{name}_score"] = float(score)
            row[f"{name}_box"] = int(box) + 1 or None
    return rows


MAPPING = Panel(
    "rank-mapping",
    "Rank mapping",
    [
        "The selection under the base is on the left, and under the model on the right. Each square is a"
        " node, in rank order, with its group's colour and letter. A diamond is in one selection only.",
        "A box is a cluster: nodes whose scores differ by δ at most, labelled with their scores and ranks. In"
        " a large box, nodes of nearly equal merit are ranked far apart. Grey links join boxes that share"
        " nodes.",
        "Hover over a node to find it in the other column and in the group shift. Click it to follow its"
        " cluster, and to have it explained below. Over 500 nodes, each box becomes a bar of its groups'"
        " shares.",
    ],
    _draw_mapping,
    _mapping_numbers,
)


def mapping_card() -> Any:
    slider = dmc.Slider(
        id=controls.control("delta_slider"),
        min=0,
        step=1,
        size="sm",
        label={"function": "stopLabel", "options": {"control": "delta_slider"}},
        thumbLabel="δ, the widest span of scores in a cluster",
    )
    finder = dmc.TextInput(
        id=controls.control("node"),
        placeholder="Find a node by id",
        debounce=True,
        size="xs",
        **aria(label="Find a node by id"),
    )
    delta = controls.number("delta", "Cluster width δ", whole=False, className="inline")
    switches = [controls.switch("promoted", "▲ Promoted"), controls.switch("demoted", "▼ Demoted")]
    return MAPPING.card(tools=[finder], above=[html.Div([delta, slider, *switches], className="toolbar")])


def _draw_proportion(analysis: Analysis) -> Drawn:
    chart = group_proportion.side_by_side if _mode(analysis) == "side-by-side" else group_proportion.stacked
    return Drawn(chart(answers.selection(analysis), analysis.table, analysis.palette))


def _mode(analysis: Analysis) -> str:
    return "side-by-side" if analysis.view.text("mode") == "side-by-side" else "stacked"


def _group_numbers(analysis: Analysis, *fields: str) -> list[dict[str, Any]]:
    return [
        {"group": row.group.description} | {name: row.fields[name] for name in fields}
        for row in analysis.table.rows
    ]


PROPORTION = Panel(
    "group-proportion",
    "Group proportion",
    [
        "Each group's share of all nodes, of the base's selection and of the model's. Stacked shows the whole"
        " make-up; side by side compares the three for each group.",
        "A group that is scarce under both models was scarce before the model changed anything: look to the"
        " network, or to what the two models share.",
    ],
    _draw_proportion,
    lambda analysis: _group_numbers(analysis, "size", "base_selected", "selected"),
)


def proportion_card() -> Any:
    modes = [{"value": "stacked", "label": "Stacked"}, {"value": "side-by-side", "label": "Side by side"}]
    switch = dmc.SegmentedControl(
        id=controls.control("mode"), data=modes, size="xs", **aria(label="Arrangement")
    )
    return PROPORTION.card(tools=[switch])


def _draw_shift(analysis: Analysis) -> Drawn:
    selection, palette = answers.selection(analysis), analysis.palette
    notes = []
    if selection.base == selection.model:
        notes.append("The base and the model are the same, so nobody moves.")
    if len(palette.rows()) < len(palette.swatches):
        notes.append("Only the coloured groups are drawn. Pin others in the table.")
    return Drawn(group_shift(selection, analysis.table, answers.cohort(analysis), palette), " ".join(notes))


GROUP_SHIFT = Panel(
    "group-shift",
    "Group shift",
    [
        f"The bar is the group's shift. {SHIFT.meaning} A mean over a handful of nodes says little: the table"
        " has its interval.",
        "The strip marks each member's rank: under the base above, in grey, and under the model below. An"
        " arrow is a rank beyond the axis. With very many nodes, darker marks hold more of them.",
    ],
    _draw_shift,
    lambda analysis: _group_numbers(analysis, "shift", "shift_low", "shift_high"),
)


def shift_card() -> Any:
    return GROUP_SHIFT.card(tools=[controls.select("cohort", "Cohort", COHORT_TITLES, className="inline")])


def settings(analysis: Analysis) -> Settings:
    view, delta, span = analysis.view, answers.delta(analysis), clusters.span(answers.selection(analysis))
    alone = answers.selection(analysis).base == answers.selection(analysis).model
    return {
        "delta": {"value": delta, "min": 0},
        "delta_slider": controls.slider_settings(
            [0, *clusters.round_numbers(span / 1000, span * 1.5)], delta
        ),
        "promoted": {"checked": view.switch("promoted"), "disabled": alone},
        "demoted": {"checked": view.switch("demoted"), "disabled": alone},
        "node": {"value": view.text("node") or ""},
        "mode": {"value": _mode(analysis)},
        "cohort": {"value": answers.selection(analysis).cohort},
    }
