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
from evenhand_dashboard.kinds.ranking.figures.node_marks import positions_of
from evenhand_dashboard.kinds.ranking.figures.rank_mapping import rank_mapping
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import legend
from evenhand_dashboard.pages.panels import Drawn, Panel, aria
from evenhand_warehouse.kinds.ranking import clusters
from evenhand_warehouse.kinds.ranking.mapping import RankMapping
from evenhand_warehouse.kinds.ranking.measures import SHIFT
from evenhand_warehouse.kinds.ranking.nodes import Nodes, details, with_id
from evenhand_warehouse.kinds.ranking.ranks import COHORTS
from evenhand_warehouse.wording import counted

COHORT_TITLES = {"either": "In either selection", "selected": "Selected by the model", "all": "All nodes"}
ARRANGEMENTS = {"stacked": group_proportion.stacked, "side-by-side": group_proportion.side_by_side}


def _draw_mapping(analysis: Analysis) -> Drawn:
    mapping = answers.mapping(analysis)
    if not len(mapping.nodes):
        return NOBODY
    lines: list[Any] = [legend(analysis), html.P(_describe_mapping(mapping))]
    partial: tuple[str, ...] = ("node",)
    if mapping.details is None and len(analysis.palette.coloured()) < len(analysis.palette.swatches):
        partial += ("group",)
    node = analysis.view.text("node")
    if node and node not in {detail.id for detail in mapping.details or ()}:
        lines.append(html.P(_describe_node(analysis, node), className="found"))
    return Drawn(rank_mapping(mapping, analysis.palette), lines, partial=partial)


def _describe_mapping(mapping: RankMapping) -> str:
    base = mapping.base
    model = mapping.model
    if base.positions.label == model.positions.label:
        return f"{counted(base.clusters, 'cluster')}. The base and the model are the same, so nobody moves."
    sentences = [f"{counted(base.clusters, 'cluster')} under the base, {model.clusters:,} under the model."]
    if mapping.details is None:
        if base.clusters > len(base.boxes) or model.clusters > len(model.boxes):
            sentences.append("Each bar shows the group shares of several clusters.")
        else:
            sentences.append("Each bar shows the group shares of a cluster.")
    entering = int((model.positions.selected & ~base.positions.selected).sum())
    leaving = int((base.positions.selected & ~model.positions.selected).sum())
    turnover = (
        f"{counted(entering, 'node enters', 'nodes enter')} the selection and"
        f" {counted(leaving, 'leaves', 'leave')}"
    )
    if mapping.details and entering + leaving > 0:
        turnover += ", drawn as diamonds"
    sentences.append(f"{turnover}.")
    moves = mapping.nodes.direction[model.positions.selected]
    sentences.append(
        f"Of those that the model selects, {(moves > 0).sum():,} rank higher than under the base,"
        f" {(moves < 0).sum():,} lower and {(moves == 0).sum():,} the same."
    )
    return " ".join(sentences)


def _describe_node(analysis: Analysis, node: str) -> str:
    """Returns who the node with this id is, and where it stands under both models."""
    selection = answers.selection(analysis)
    cells = analysis.table.cells
    nodes = Nodes.where(selection, cells, with_id(node))
    if not len(nodes):
        return answers.no_such_node(analysis, node)
    [detail] = details(selection, cells, with_id(node))
    description = node
    if detail.attributes:
        attributes = ", ".join(f"{name} {value}" for name, value in detail.attributes.items())
        description += f" ({attributes})"
    description += f". {'; '.join(positions_of(nodes, 0))}."
    if not nodes.base.selected[0] and not nodes.model.selected[0]:
        description += " It is outside the selection."
    return description


def _mapping_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    mapping = answers.mapping(analysis)
    table = analysis.table
    rows = []
    for index, detail in enumerate(details(answers.selection(analysis), table.cells, COHORTS["either"])):
        row: dict[str, Any] = {"id": detail.id, "group": table.rows[mapping.nodes.group[index]].group.label}
        for name, side in mapping.sides.items():
            rank = side.positions.rank[index]
            box = int(side.box[index])
            row[f"{name}_rank"] = None if np.isnan(rank) else int(rank)
            row[f"{name}_score"] = float(side.positions.score[index])
            row[f"{name}_box"] = None if box < 0 else box + 1
        rows.append(row)
    return rows


MAPPING = Panel(
    "rank-mapping",
    "Rank mapping",
    [
        "The selection under the base is on the left, and under the model on the right. Each square is a"
        " node, in rank order, with its group's colour and letter. A diamond is in one selection only.",
        "A box is a cluster: nodes whose scores differ by δ at most, headed by their ranks and scores. In"
        " a large box, nodes of nearly equal merit are ranked far apart. Grey links join boxes that share"
        " nodes.",
        "Hover over a node to find it in the other views. Click it to follow it and its cluster. Over 500"
        " nodes, each box becomes a bar of its groups' shares.",
    ],
    draw=_draw_mapping,
    numbers=_mapping_numbers,
    form="content",
    holds_controls=True,
    enlarges=True,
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
    delta = controls.number("delta", "Cluster width δ", className="inline")
    switches = [controls.switch("promoted", "▲ Promoted"), controls.switch("demoted", "▼ Demoted")]
    return MAPPING.card(tools=[finder], above=[html.Div([delta, slider, *switches], className="toolbar")])


def _draw_proportion(analysis: Analysis) -> Drawn:
    chart = ARRANGEMENTS[_arrangement(analysis)]
    palette = analysis.palette
    return Drawn(chart(answers.selection(analysis), analysis.table, palette), partial=palette.partial)


def _arrangement(analysis: Analysis) -> str:
    chosen = analysis.view.text("mode")
    if chosen is not None and chosen in ARRANGEMENTS:
        return chosen
    return "stacked"


def _group_numbers(analysis: Analysis, *fields: str) -> list[dict[str, Any]]:
    rows = []
    for row in analysis.table.rows:
        figures = {name: row.fields[name] for name in fields}
        rows.append({"group": row.group.description, **figures})
    return rows


PROPORTION = Panel(
    "group-proportion",
    "Group proportion",
    [
        "Each group's share of all nodes, of the base's selection and of the model's. Stacked shows the whole"
        " make-up; side by side compares the three for each group.",
        "A group that is scarce under both models was scarce before the model changed anything: look to the"
        " network, or to what the two models share.",
    ],
    draw=_draw_proportion,
    numbers=lambda analysis: _group_numbers(analysis, "size", "base_selected", "selected"),
    form="content",
)


def proportion_card() -> Any:
    modes = [{"value": "stacked", "label": "Stacked"}, {"value": "side-by-side", "label": "Side by side"}]
    switch = dmc.SegmentedControl(
        id=controls.control("mode"), data=modes, size="xs", **aria(label="Arrangement")
    )
    return PROPORTION.card(tools=[switch])


def _draw_shift(analysis: Analysis) -> Drawn:
    selection = answers.selection(analysis)
    palette = analysis.palette
    if selection.base == selection.model:
        return Drawn(None, _what_to_compare_with(analysis))
    note = ""
    if palette.partial:
        note = (
            "The coloured groups are drawn, and those that are worst off. Follow or pin others in the table."
        )
    chart = group_shift(selection, analysis.table, answers.cohort(analysis), palette)
    return Drawn(chart, note, partial=palette.partial)


def _what_to_compare_with(analysis: Analysis) -> str:
    if len(analysis.run.manifest.models) > 1:
        return "Choose a base other than the model, to see who moves."
    return "With a second ranking of the same nodes, this shows who moves."


GROUP_SHIFT = Panel(
    "group-shift",
    "Group shift",
    [
        f"The bar is the group's shift. {SHIFT.meaning} A mean over a handful of nodes says little: the table"
        " has its interval.",
        "The strip marks each member's rank: under the base above, in grey, and under the model below. An"
        " arrow is a rank beyond the axis. With very many nodes, darker marks hold more of them.",
    ],
    draw=_draw_shift,
    numbers=lambda analysis: _group_numbers(analysis, "shift", "shift_low", "shift_high"),
    form="content",
)


def shift_card() -> Any:
    return GROUP_SHIFT.card(tools=[controls.select("cohort", "Cohort", COHORT_TITLES, className="inline")])


def settings(analysis: Analysis) -> Settings:
    """Returns the state of these panels' controls."""
    view = analysis.view
    selection = answers.selection(analysis)
    delta = answers.delta(analysis)
    span = clusters.span(selection)
    delta_stops = [0, *clusters.round_numbers(span / 1000, span * 1.5)]
    nobody_moves = selection.base == selection.model
    return {
        "delta": controls.number_settings(float(delta), 0),
        "delta_slider": controls.slider_settings(delta_stops, delta),
        "promoted": {"checked": view.switch("promoted"), "disabled": nobody_moves},
        "demoted": {"checked": view.switch("demoted"), "disabled": nobody_moves},
        "node": {"value": view.text("node") or ""},
        "mode": {"value": _arrangement(analysis)},
        "cohort": {"value": selection.cohort},
    }
