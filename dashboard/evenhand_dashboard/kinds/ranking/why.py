"""The panels that say why a ranking is as it is."""

from collections.abc import Callable, Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import Swatch, key_of
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.cut_off_curves import cut_off_curves
from evenhand_dashboard.kinds.ranking.figures.score_flows import node_sources, score_flows
from evenhand_dashboard.pages.group_panels import badge
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import cut_offs, flows, gaps
from evenhand_warehouse.kinds.ranking.why.exhibit import DoesNotHoldError, Exhibit
from evenhand_warehouse.kinds.ranking.why.individuals import Individuals

MAX_ROWS = 100
ONLY_COLOURED = "Only the coloured groups are drawn. Pin others in the table."
CSV_AS_DRAWN = "With so many groups, the CSV too has only these."


def _asked(analysis: Analysis) -> tuple[Selection, Cells]:
    return answers.selection(analysis), analysis.table.cells


def _people(analysis: Analysis) -> Individuals:
    return Individuals(*_asked(analysis))


def _node(analysis: Analysis) -> dict[str, Any]:
    node = analysis.view.text("node")
    return analysis.remember(("node", node), lambda: _people(analysis).find(node))


def _or_why_not(draw: Callable[[Analysis], Drawn], *, of_flow: bool = False) -> Callable[[Analysis], Drawn]:
    def drawn(analysis: Analysis) -> Drawn:
        try:
            return draw(analysis)
        except DoesNotHoldError as error:
            able = [m.label for m in analysis.run.manifest.models if m.facts["flow"] and of_flow][:1]
            links = [html.A(f"Show it for {m}", href=analysis.view.changed({"model": m}).link) for m in able]
            return Drawn(None, [html.P(str(error)), *links])

    return drawn


def _table(analysis: Analysis, exhibit: Exhibit) -> Any:
    swatches = analysis.palette.by_group(analysis.table)

    def cell(name: str, value: Any, shown: str) -> Any:
        if isinstance(value, Group):
            link = analysis.view.changed({"group": key_of(value)}).link
            content = [badge(swatches.get(value, Swatch(""))), html.Span(shown, title=shown)]
            return html.A(content, href=link, className="entry")
        if name.endswith("id"):
            return html.A(shown, href=analysis.view.changed({"node": value}).link + "#node-sources")
        figure, _, limits = shown.partition(" (") if isinstance(value, float) else (shown, "", "")
        return [figure, html.Small(limits[:-1])] if limits else figure

    listed = list(zip(exhibit.records, exhibit.cells(), strict=True))
    if exhibit.columns[0].name == "group":  # the coloured groups first
        listed.sort(key=lambda row: not swatches[row[0]["group"]].letter)
    rows = [
        [
            cell(column.name, record[column.name], text)
            for column, text in zip(exhibit.columns, texts, strict=True)
        ]
        for record, texts in listed[:MAX_ROWS]
    ]
    return plain_table([html.Span(c.title, title=c.meaning) for c in exhibit.columns], rows) if rows else None


def _panel(name: str, title: str, help: Sequence[str], find: Callable[[Analysis], Exhibit]) -> Panel:
    def draw(analysis: Analysis) -> Drawn:
        exhibit = find(analysis)
        cut = [f"The first {MAX_ROWS} rows are shown, and the CSV has all."] * (
            len(exhibit.records) > MAX_ROWS
        )
        return Drawn(_table(analysis, exhibit), [html.P(line) for line in (*exhibit.remarks, *cut)])

    return Panel(
        name, title, help, _or_why_not(draw), lambda analysis: find(analysis).flat_rows(), "content", "why"
    )


def _draw_cut_offs(analysis: Analysis) -> Drawn:
    some = [ONLY_COLOURED] * any(not swatch.letter for swatch in analysis.palette.swatches)
    some += [CSV_AS_DRAWN] * _too_many_curves(analysis)
    said = " ".join(["Click a chart to select the top k. The dotted line is the selection's end.", *some])
    return Drawn(cut_off_curves(*_asked(analysis), analysis.palette), said)


def _too_many_curves(analysis: Analysis) -> bool:
    return len(analysis.table.rows) > cut_offs.MAX_GROUPS


def _cut_off_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    shown = analysis.palette.coloured() if _too_many_curves(analysis) else None
    curves = cut_offs.curves(*_asked(analysis), shown)
    return Exhibit([record for curve in curves for record in curve.records()], ()).flat_rows()


def _draw_node(analysis: Analysis) -> Drawn:
    people, node = _people(analysis), _node(analysis)
    swatches = analysis.palette.by_group(analysis.table)
    figure = node_sources(node, people.sources(node).records, people.teleport(node), swatches)
    return Drawn(figure, "Click a node here or in the rank mapping to explain it.")


def _draw_node_ranks(analysis: Analysis) -> Drawn:
    people, node = _people(analysis), _node(analysis)
    parts = [html.P(node["id"], className="found"), _table(analysis, people.ranks(node))]
    try:
        similar = people.similar(node)
    except DoesNotHoldError as error:
        return Drawn(parts, str(error))
    return Drawn(
        [*parts, html.P("Most similar", className="found"), _table(analysis, similar)], similar.remarks
    )


CUT_OFFS = Panel(
    "cut-offs",
    "Every cut-off",
    [
        "Each group's share of the top k, from the first node to all of them. Grey is what chance would"
        " give.",
        cut_offs.METHOD,
    ],
    _or_why_not(_draw_cut_offs),
    _cut_off_numbers,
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
    _or_why_not(lambda a: Drawn(score_flows(*_asked(a), a.palette)), of_flow=True),
    lambda a: Exhibit(flows.flow_records(*_asked(a)), ()).flat_rows(),
)
NODE_SOURCES = Panel(
    "node-sources",
    "Where a node's score comes from",
    [
        "The nodes that link to it, with the share of its score that each passes on. At first it is the top"
        " node."
    ],
    _or_why_not(_draw_node, of_flow=True),
    lambda a: _people(a).sources(_node(a)).flat_rows(),
)
NODE_RANKS = Panel(
    "node-ranks",
    "That node, and those like it",
    ["Its rank under every model, and the nodes most like it with their ranks under the chosen one."],
    _or_why_not(_draw_node_ranks),
    lambda a: _people(a).ranks(_node(a)).flat_rows(),
    "content",
    "why",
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
    lambda a: flows.homophily(*_asked(a)),
)
LIKE_DEGREE = _panel(
    "like-degree",
    "Among nodes of like degree",
    [
        "A gap that goes when nodes with as many links are compared is in the network: the group has fewer"
        " links. One that stays comes from who links to them, or from the model.",
        "Having fewer links may itself be unfair. The top nodes often have no equal, so the ratio of mean"
        " scores, which uses all nodes, says more. Bin the degree, or choose other attributes under Alike"
        " in.",
    ],
    lambda a: gaps.like_degree(*_asked(a)),
)
ORDER = _panel(
    "order-in-clusters",
    "Order among near-equals",
    [
        "Nodes in one cluster of the rank mapping have nearly the same score, yet the first gets more"
        " attention than the last. This is the exposure that a group wins or loses by that order alone.",
        "Chance often moves it by once the figure in the last column, and seldom by more than twice.",
    ],
    lambda a: gaps.order_in_clusters(*_asked(a), answers.delta(a)),
)
MOVERS = _panel(
    "movers",
    "Who gains and loses most",
    ["The largest moves from the base to the model, within the cohort that is chosen under Group shift."],
    lambda a: _people(a).movers(),
)
PAIRS = _panel(
    "unequal-pairs",
    "Similar nodes ranked far apart",
    [
        "Each selected node beside the similar one that ranks lowest, the widest gaps first. InFoRM narrows"
        " these."
    ],
    lambda a: _people(a).unequal_pairs(),
)
PANELS = (CUT_OFFS, FLOWS, NODE_SOURCES, NODE_RANKS, HOMOPHILY, LIKE_DEGREE, ORDER, MOVERS, PAIRS)


def pair(*panels: Panel) -> Any:
    return html.Div([panel.card() for panel in panels], className="pair")
