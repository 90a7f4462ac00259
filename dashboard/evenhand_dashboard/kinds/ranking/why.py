"""The panels that say why a ranking is as it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.cut_off_curves import cut_off_curves
from evenhand_dashboard.kinds.ranking.figures.score_flows import node_sources, score_flows
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.kinds.ranking.facts import ModelFacts
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import cut_offs, flows, gaps
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, NODE, DoesNotHoldError, Exhibit
from evenhand_warehouse.kinds.ranking.why.individuals import Individuals
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.table import Cell

MAX_ROWS = 100
ONLY_COLOURED = "Only the coloured groups are drawn. Pin others in the table."
CSV_AS_DRAWN = "With so many groups, the CSV too has only these."
COLUMNS_OF_NODES = (NODE.name, "other_id")

Draw = Callable[[Analysis], Drawn]


def _selection_and_cells(analysis: Analysis) -> tuple[Selection, Cells]:
    return answers.selection(analysis), analysis.table.cells


def _individuals(analysis: Analysis) -> Individuals:
    return Individuals(*_selection_and_cells(analysis))


def _node(analysis: Analysis) -> dict[str, Any]:
    """Returns the node that is being explained."""
    node_id = analysis.view.text("node")
    return analysis.remember(("node", node_id), lambda: _individuals(analysis).find(node_id))


def _or_why_not(draw: Draw, *, needs_flow: bool = False) -> Draw:
    """Wraps a panel's drawing, so that it says why if its explanation does not hold for this model."""

    def draw_or_explain(analysis: Analysis) -> Drawn:
        try:
            return draw(analysis)
        except DoesNotHoldError as error:
            note = [html.P(str(error))]
            if needs_flow:
                note += _link_to_a_flow(analysis)
            return Drawn(None, note)

    return draw_or_explain


def _link_to_a_flow(analysis: Analysis) -> list[Any]:
    """Returns a link to the first model that passes score along edges, if any does."""
    for model in analysis.run.manifest.models:
        if ModelFacts.of(model).flow:
            link = analysis.view.changed({"model": model.label}).link
            return [html.A(f"Show it for {model.label}", href=link)]
    return []


def _draw_exhibit(analysis: Analysis, exhibit: Exhibit) -> Drawn:
    """Draws an exhibit's first rows, in which each group and node is a link, over its remarks."""
    swatches = analysis.palette.by_group(analysis.table)
    records = exhibit.records
    if exhibit.columns[0] == GROUP:  # the coloured groups come first
        records = sorted(records, key=lambda record: not swatches[record[GROUP.name]].letter)
    table = replace(exhibit, records=records[:MAX_ROWS]).formatted()
    links = {}
    for column in table.columns:
        if column.name == GROUP.name:
            links[column.name] = [_group_link(analysis, cell, swatches) for cell in column.cells]
        elif column.name in COLUMNS_OF_NODES:
            links[column.name] = [_node_link(analysis, cell) for cell in column.cells]
    notes = notes_on_screen(table)
    if len(records) > MAX_ROWS:
        notes.append(f"The first {MAX_ROWS} rows are shown, and the CSV has all.")
    body = result_table(table, links) if records else None
    return Drawn(body, [html.P(note) for note in notes])


def _group_link(analysis: Analysis, cell: Cell, swatches: Mapping[Group, Swatch]) -> Any:
    if not isinstance(cell.value, Group):  # the filter leaves its node out
        return cell.text
    return group_entry(swatches.get(cell.value, Swatch(cell.text)))


def _node_link(analysis: Analysis, cell: Cell) -> Any:
    return html.A(cell.text, href=analysis.view.changed({"node": cell.value}).link + "#node-sources")


def _panel(name: str, title: str, help: Sequence[str], exhibit_of: Callable[[Analysis], Exhibit]) -> Panel:
    """Returns a panel that shows one exhibit as a table."""
    return Panel(
        name,
        title,
        help,
        draw=_or_why_not(lambda analysis: _draw_exhibit(analysis, exhibit_of(analysis))),
        numbers=lambda analysis: exhibit_of(analysis).flat_rows(),
        form="content",
        role="why",
    )


def _draw_cut_offs(analysis: Analysis) -> Drawn:
    notes = ["Click a chart to select the top k. The dotted line is the selection's end."]
    if not all(swatch.letter for swatch in analysis.palette.swatches):
        notes.append(ONLY_COLOURED)
    if _has_too_many_curves(analysis):
        notes.append(CSV_AS_DRAWN)
    return Drawn(cut_off_curves(*_selection_and_cells(analysis), analysis.palette), " ".join(notes))


def _has_too_many_curves(analysis: Analysis) -> bool:
    return len(analysis.table.rows) > cut_offs.MAX_GROUPS


def _cut_off_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    groups = None
    if _has_too_many_curves(analysis):
        groups = analysis.palette.coloured()
    records = []
    for curve in cut_offs.curves(*_selection_and_cells(analysis), groups):
        records += curve.records()
    return Exhibit(records, ()).flat_rows()


def _draw_flows(analysis: Analysis) -> Drawn:
    return Drawn(score_flows(*_selection_and_cells(analysis), analysis.palette))


def _flow_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return Exhibit(flows.flow_records(*_selection_and_cells(analysis)), ()).flat_rows()


def _draw_node_sources(analysis: Analysis) -> Drawn:
    individuals = _individuals(analysis)
    node = _node(analysis)
    swatches = analysis.palette.by_group(analysis.table)
    figure = node_sources(node, individuals.sources(node).records, individuals.teleport(node), swatches)
    return Drawn(figure, "Click a node here or in the rank mapping to explain it.")


def _draw_node_ranks(analysis: Analysis) -> Drawn:
    individuals = _individuals(analysis)
    node = _node(analysis)
    ranks = [html.P(node["id"], className="found"), _draw_exhibit(analysis, individuals.ranks(node)).body]
    try:
        similar = _draw_exhibit(analysis, individuals.similar(node))
    except DoesNotHoldError as error:
        return Drawn(ranks, str(error))
    return Drawn([*ranks, html.P("Most similar", className="found"), similar.body], similar.note)


CUT_OFFS = Panel(
    "cut-offs",
    "Every cut-off",
    [
        "Each group's share of the top k, from the first node to all of them. Grey is what chance would"
        " give.",
        cut_offs.METHOD,
    ],
    draw=_or_why_not(_draw_cut_offs),
    numbers=_cut_off_numbers,
)
FLOWS = Panel(
    "flows",
    "Where each group's score comes from",
    [
        "A node passes score along its edges. A ribbon is what one group passes to another, and all that"
        " reaches a group on the right is its whole score.",
        "Restarts are the score that follows no edge: the walk's fresh starts, what nodes without edges hand"
        " back, and what fairpr spreads to make up a share.",
    ],
    draw=_or_why_not(_draw_flows, needs_flow=True),
    numbers=_flow_numbers,
)
NODE_SOURCES = Panel(
    "node-sources",
    "Where a node's score comes from",
    [
        "The nodes that link to it, with the share of its score that each passes on. At first it is the top"
        " node."
    ],
    draw=_or_why_not(_draw_node_sources, needs_flow=True),
    numbers=lambda analysis: _individuals(analysis).sources(_node(analysis)).flat_rows(),
    follows=("node",),
)
NODE_RANKS = Panel(
    "node-ranks",
    "That node, and those like it",
    ["Its rank under every model, and the nodes most like it with their ranks under the chosen one."],
    draw=_or_why_not(_draw_node_ranks),
    numbers=lambda analysis: _individuals(analysis).ranks(_node(analysis)).flat_rows(),
    form="content",
    role="why",
    follows=("node",),
)
HOMOPHILY = _panel(
    "homophily",
    "Who links to whom",
    [
        "This is the network, before any model. Where more of a group's links stay inside it than random"
        " mixing would give, it keeps what score it has, and gets little of others'.",
        "Under random mixing every node keeps its degree. Assortativity is 0 then, and 1 if no link leaves"
        " a group.",
    ],
    exhibit_of=lambda analysis: flows.homophily(*_selection_and_cells(analysis)),
)
LIKE_DEGREE = _panel(
    "like-degree",
    "Among nodes of like degree",
    [
        "A gap that goes when nodes with as many links are compared is in the network: the group has fewer"
        " links. One that stays comes from who links to them, or from the model.",
        "Having fewer links may itself be unfair. The top nodes often have no equal, so the ratio of mean"
        " scores, which uses all nodes, says more. Bin the degree, or choose other attributes under “Compare"
        " within”.",
    ],
    exhibit_of=lambda analysis: gaps.like_degree(*_selection_and_cells(analysis)),
)
ORDER = _panel(
    "order-in-clusters",
    "Order among near-equals",
    [
        "Nodes in one cluster of the rank mapping have nearly the same score, yet the first gets more"
        " attention than the last. This is the exposure that a group wins or loses by that order alone.",
        "Chance often moves it by once the figure in the last column, and seldom by more than twice.",
    ],
    exhibit_of=lambda analysis: gaps.order_in_clusters(
        *_selection_and_cells(analysis), answers.delta(analysis)
    ),
)
MOVERS = _panel(
    "movers",
    "Who gains and loses most",
    ["The largest moves from the base to the model, within the cohort that is chosen under Group shift."],
    exhibit_of=lambda analysis: _individuals(analysis).movers(),
)
PAIRS = _panel(
    "unequal-pairs",
    "Similar nodes ranked far apart",
    [
        "Each selected node beside the similar one that ranks lowest, the widest gaps first. InFoRM narrows"
        " these."
    ],
    exhibit_of=lambda analysis: _individuals(analysis).unequal_pairs(),
)
PANELS = (CUT_OFFS, FLOWS, NODE_SOURCES, NODE_RANKS, HOMOPHILY, LIKE_DEGREE, ORDER, MOVERS, PAIRS)


def pair(*panels: Panel) -> Any:
    """Returns the panels' cards side by side."""
    return html.Div([panel.card() for panel in panels], className="pair")


def layout(run: Run) -> Cards:
    below = [CUT_OFFS.card(), pair(NODE_SOURCES, NODE_RANKS), pair(MOVERS, PAIRS)]
    return [pair(FLOWS, HOMOPHILY), pair(LIKE_DEGREE, ORDER)], below


def settings(analysis: Analysis) -> Settings:
    return {}
