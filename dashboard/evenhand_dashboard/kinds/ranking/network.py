"""The Network panel, with its three pictures: of nodes, of groups, and of one node's sources."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import dash_mantine_components as dmc
import numpy as np

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.attributes import NOBODY
from evenhand_dashboard.kinds.ranking.figures.network_groups import FILTERED_OUT, Ring, network_groups
from evenhand_dashboard.kinds.ranking.figures.network_layout import Homes, drawn_pairs, free_layout
from evenhand_dashboard.kinds.ranking.figures.network_nodes import network_nodes
from evenhand_dashboard.kinds.ranking.figures.network_sources import Cast, network_sources, sources_of
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import legend
from evenhand_dashboard.pages.panels import Drawn, Panel, aria
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.measures import SELECTED
from evenhand_warehouse.kinds.ranking.network import inflows
from evenhand_warehouse.kinds.ranking.network.inflows import Carried
from evenhand_warehouse.kinds.ranking.network.neighbourhood import (
    MAX_NEIGHBOURS,
    MAX_SELECTED,
    Neighbourhood,
    Pair,
    neighbourhood,
)
from evenhand_warehouse.kinds.ranking.network.stored import selected_rows
from evenhand_warehouse.kinds.ranking.nodes import ids_in_rows, in_rows, row_of
from evenhand_warehouse.kinds.ranking.options import RankingQuestion
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, percent

LARGE_GRAPH = 1_000_000  # edges; a hundred nodes say little of such a graph, so it opens on its groups
WHAT_FLOWS = {Carried.SCORE: "score", Carried.LINKS: "links", Carried.WEIGHT: "weight of links"}

Rows = list[dict[str, Any]]


def _key(*entries: tuple[str, str]) -> Element:
    """Returns a key to a picture's marks. Each entry is the class of a sample, and its meaning."""
    items = [tag("span", tag("i", classes=classes), words) for classes, words in entries]
    return tag("div", items, classes="key network-key")


def _group_names(analysis: Analysis) -> list[str]:
    """Returns each group's name in a CSV file, and then that of the nodes which the filter leaves out."""
    return [*(row.group.description for row in analysis.table.rows), FILTERED_OUT.label.lower()]


# The picture of nodes.


def _homes(run: Run) -> Homes:
    """Returns the layout to which every view of this run is tied: that of its first model's top."""

    def compute() -> Homes:
        around = neighbourhood(Selection(run, RankingQuestion(model=run.manifest.models[0].label)))
        return free_layout(around)

    return run.remember("homes in the network", compute)


def _draw_nodes(analysis: Analysis) -> Drawn:
    selection = answers.selection(analysis)
    around = neighbourhood(selection)
    if not around.selected:
        return NOBODY
    ids, nodes = in_rows(selection, analysis.table.cells, around.rows)
    merits = -nodes.model.score if selection.facts.ascending else nodes.model.score
    picture = network_nodes(
        around, ids=ids, nodes=nodes, merits=merits, homes=_homes(analysis.run), palette=analysis.palette
    )
    # The style sheet shows this while a node is followed.
    words = "Where its score comes from" if selection.facts.flow else "Who links to it"
    onward = tag("button", words, type="button", classes="secondary to-sources")
    entries = [("filled", "Selected"), ("hollow", "Neighbour"), ("sizes", "Better score")]
    if any(not pair.weight_back for pair in drawn_pairs(around)):
        entries.append(("arrow", "One way"))
    facts = RunFacts.of(analysis.run.manifest)
    extent = _extent(around, nodes=analysis.run.manifest.subjects, facts=facts)
    return Drawn([picture, onward], [legend(analysis), _key(*entries), tag("p", extent)])


def _count_links(pairs: Sequence[Pair], facts: RunFacts) -> int:
    if not facts.directed:
        return len(pairs)
    return len(pairs) + sum(pair.weight_back > 0 for pair in pairs)


def _extent(around: Neighbourhood, *, nodes: int, facts: RunFacts) -> str:
    """Says how many nodes and links are drawn, of how many."""
    selected = f"{around.selected:,} selected"
    if around.selected < around.all_selected:
        selected = f"the first {around.selected:,} of {around.all_selected:,} selected"
    neighbours = len(around.rows) - around.selected
    among = _count_links(around.pairs, facts)
    drawn = _count_links(drawn_pairs(around), facts)
    links = f"the {counted(among, 'link')} between them"
    if drawn < among:
        links = f"{drawn:,} of {links}"
    return (
        f"Drawn: {len(around.rows):,} of {counted(nodes, 'node')} ({selected}, and {neighbours:,} of"
        f" {counted(around.all_neighbours, 'neighbour')}) and {links}, of {facts.edges:,} in all."
    )


def _node_numbers(analysis: Analysis) -> Rows:
    """Returns a row for each link between the nodes drawn, and one for each of them that has no such link."""
    selection = answers.selection(analysis)
    around = neighbourhood(selection)
    if not around.selected:
        return []
    ids, nodes = in_rows(selection, analysis.table.cells, around.rows)
    names = _group_names(analysis)
    is_directed = RunFacts.of(analysis.run.manifest).directed

    def end(name: str, node: int | None) -> dict[str, Any]:
        fields = [name, f"{name}_group", f"{name}_rank", f"{name}_score"]
        if node is None:
            return dict.fromkeys(fields)
        values: list[Any] = [ids[node], names[nodes.group[node]], None, None]
        if not np.isnan(nodes.model.rank[node]):
            values[2:] = int(nodes.model.rank[node]), float(nodes.model.score[node])
        return dict(zip(fields, values, strict=True))

    rows = []
    drawn = set(drawn_pairs(around))
    unlinked = set(range(len(ids)))
    for pair in around.pairs:
        links = [(pair.source, pair.target, pair.weight)]
        if is_directed and pair.weight_back:
            links.append((pair.target, pair.source, pair.weight_back))
        for source, target, weight in links:
            rows.append(
                end("source", source) | end("target", target) | {"weight": weight, "drawn": pair in drawn}
            )
        unlinked -= {pair.source, pair.target}
    for node in sorted(unlinked):
        rows.append(end("source", node) | end("target", None) | {"weight": None, "drawn": None})
    return rows


# The picture of groups.


def _group_inflows(analysis: Analysis) -> inflows.GroupInflows:
    selection = answers.selection(analysis)
    return analysis.remember("inflows", lambda: inflows.into_selection(selection, analysis.table.cells))


def _draw_groups(analysis: Analysis) -> Drawn:
    selection = answers.selection(analysis)
    selected = analysis.table.cells[SELECTED].total
    if not selected.any():
        return NOBODY
    ring = Ring.of(_group_inflows(analysis), selected, analysis.palette)
    if not ring.largest:
        return Drawn(None, f"Nothing reaches {selection.name} along a link.")
    what = WHAT_FLOWS[ring.carried]
    sentence = f"Shares of all the {what} to {selection.name}, by the groups at both ends."
    if ring.carried is Carried.SCORE:
        sentence = f"Shares of the score that links bring to {selection.name}, by the groups at both ends."
    flows = np.count_nonzero(ring.flows)
    if len(ring.largest) < flows:
        share = percent(sum(ring.share(*ends) for ends in ring.largest))
        sentence += f" The largest {len(ring.largest)} of {flows} flows are drawn: {share} of all."
    key = _key(("sizes", "More selected"), ("arrow", f"More {what}, if wider"), ("loop", "From its own"))
    return Drawn(network_groups(ring), [legend(analysis), key, tag("p", sentence)])


def _group_numbers(analysis: Analysis) -> Rows:
    reaching = _group_inflows(analysis)
    between = reaching.between.tocoo()
    names = _group_names(analysis)
    return [
        {"source": names[source], "target": names[target], reaching.carried.value: float(amount)}
        for source, target, amount in zip(between.row, between.col, between.data, strict=True)
    ]


# The picture of one node.


def _followed_row(analysis: Analysis) -> int | None:
    """Returns the stored row of the followed node, or if none is followed that of the first selected."""
    selection = answers.selection(analysis)
    if node := analysis.view.text("node"):
        return row_of(selection, node)
    rows = selected_rows(selection)
    return int(rows[0]) if len(rows) else None


def _draw_sources(analysis: Analysis) -> Drawn:
    selection = answers.selection(analysis)
    cells = analysis.table.cells
    row = _followed_row(analysis)
    if row is None:
        if node := analysis.view.text("node"):
            return Drawn(None, answers.no_such_node(analysis, node))
        return NOBODY
    reaching = inflows.into_node(selection, cells, row)
    sources = sources_of(reaching, analysis.palette)
    rows = [row]
    for source in sources:
        rows += source.drawn
    ids, nodes = in_rows(selection, cells, np.array(rows))
    if not any(source.amount > 0 for source in sources):
        return Drawn(None, f"Nothing reaches {ids[0]} along a link. Follow another node to see its sources.")
    cast = Cast(rows=rows, ids=ids, nodes=nodes)
    picture = network_sources(sources, cast, carried=reaching.carried, palette=analysis.palette)
    linking = f"{len(rows) - 1:,} of the {counted(len(reaching.rows), 'node that links', 'nodes that link')}"
    if reaching.carried is Carried.SCORE:
        sentence = f"Where the score of {ids[0]} comes from, with {linking} to it."
    else:
        sentence = (
            f"Each group's share of the {WHAT_FLOWS[reaching.carried]} to {ids[0]}, with {linking} to it."
            f" What they add to its score under {selection.model.label} is not known."
        )
    key = _key(("filled", "Selected"), ("hollow", "Not selected"))
    return Drawn(picture, [key, tag("p", sentence)])


def _source_numbers(analysis: Analysis) -> Rows:
    selection = answers.selection(analysis)
    row = _followed_row(analysis)
    if row is None:
        return []
    reaching = inflows.into_node(selection, analysis.table.cells, row)
    target, *ids = ids_in_rows(analysis.run, np.r_[row, reaching.rows])
    names = _group_names(analysis)
    column = reaching.carried.value
    rows: Rows = [
        {"source": source, "source_group": names[group], "target": target, column: float(amount)}
        for source, group, amount in zip(ids, reaching.groups, reaching.amounts, strict=True)
    ]
    if reaching.restarts:
        rows.append({"source": None, "source_group": "restarts", "target": target, column: reaching.restarts})
    return rows


# The panel.


class _Picture(NamedTuple):
    title: str
    draw: Callable[[Analysis], Drawn]
    numbers: Callable[[Analysis], Rows]


PICTURES = {
    "nodes": _Picture("Nodes", _draw_nodes, _node_numbers),
    "groups": _Picture("Groups", _draw_groups, _group_numbers),
    "sources": _Picture("One node", _draw_sources, _source_numbers),
}


def _chosen(analysis: Analysis) -> str:
    """Returns the reader's choice of picture, or else the one that suits the selection and the graph."""
    chosen = analysis.view.text("picture")
    if chosen is not None and chosen in PICTURES:
        return chosen
    cells = analysis.table.cells
    edges = RunFacts.of(analysis.run.manifest).edges or 0
    is_large = cells[SELECTED].total.sum() > MAX_SELECTED or edges > LARGE_GRAPH
    return "groups" if is_large and len(cells.sizes) > 1 else "nodes"


def _has_graph(run: Run) -> bool:
    return RunFacts.of(run.manifest).has_graph


def _draw(analysis: Analysis) -> Drawn:
    answers.selection(analysis)  # refuses another kind of audit
    if not _has_graph(analysis.run):
        return Drawn(None)
    return PICTURES[_chosen(analysis)].draw(analysis)


def _numbers(analysis: Analysis) -> Rows:
    answers.selection(analysis)
    if not _has_graph(analysis.run):
        return []
    return PICTURES[_chosen(analysis)].numbers(analysis)


PANEL = Panel(
    "network",
    "Network",
    [
        f"Nodes shows the selection, up to its first {MAX_SELECTED}, and the {MAX_NEIGHBOURS} other nodes"
        " that are most linked with it. A circle has its group's colour and letter, and grows with its score"
        " under the model. Linked nodes are drawn near each other; the distance measures nothing.",
        "Where links are many, each node keeps a few of its strongest: those that are the largest share of"
        " what both ends have. So do not count lines. Hover over a node to see all its links to the others"
        " drawn, and click it to follow it.",
        "Groups shows what reaches the selected nodes of each group from all the nodes of each. One node"
        " shows the same for the node that you follow, or else the first selected.",
        "With a model such as PageRank, what flows is score. With imported scores, or a model that adjusts"
        " another's, only links are counted: they show who is linked with whom, and not what made a score.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
    holds_controls=True,
    enlarges=True,
)


def cards(run: Run) -> list[Any]:
    """Returns the panel's card, or none if the ranking has no graph."""
    if not _has_graph(run):
        return []
    choices = [{"value": name, "label": picture.title} for name, picture in PICTURES.items()]
    switch = dmc.SegmentedControl(
        id=controls.control("picture"), data=choices, size="xs", **aria(label="Picture of the network")
    )
    return [PANEL.card(tools=[switch])]


def settings(analysis: Analysis) -> Settings:
    if not _has_graph(analysis.run):
        return {}
    return {"picture": {"value": _chosen(analysis)}}
