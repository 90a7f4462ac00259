"""The panels about single nodes: one's ranks and links, who moves most, and unequal pairs."""

from dataclasses import replace
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import tag
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.why.exhibits import draw_exhibit, if_it_holds, table_panel
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.ranking.why.exhibit import DoesNotHoldError, Exhibit, column
from evenhand_warehouse.kinds.ranking.why.individuals import PASSES_ON, Individuals, NoSuchNodeError
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.wording import counted, percent

SHARE_PASSED = column("share", "Share of the score", "What it passes on, of the node's score.", Form.SHARE)


def _individuals(analysis: Analysis) -> Individuals:
    return Individuals(answers.selection(analysis), analysis.table.cells)


def _node(analysis: Analysis) -> dict[str, Any]:
    """Returns the node that is followed, or else the first of the selection."""
    node_id = analysis.view.text("node")
    try:
        return analysis.remember(("node", node_id), lambda: _individuals(analysis).find(node_id))
    except NoSuchNodeError as error:
        raise DoesNotHoldError(f"There is no node “{node_id}”. Give an id exactly as it is.") from error


def _draw_ranks(analysis: Analysis) -> Drawn:
    individuals = _individuals(analysis)
    try:
        node = _node(analysis)
    except DoesNotHoldError as error:
        return Drawn(None, str(error))
    ranks = [tag("p", node["id"], classes="found"), draw_exhibit(analysis, individuals.ranks(node)).body]
    try:
        similar = draw_exhibit(analysis, individuals.similar(node))
    except DoesNotHoldError:
        return Drawn(ranks)
    if similar.body is None:
        return Drawn(ranks, similar.note)
    return Drawn([*ranks, tag("p", "Most similar", classes="found"), similar.body], similar.note)


def _links_to(analysis: Analysis) -> Exhibit:
    """Returns the nodes that link to the node, with what each passes on if the model's scores travel."""
    individuals = _individuals(analysis)
    node = _node(analysis)
    model = individuals.selection.model.label
    if not individuals.selection.facts.flow:
        neighbours = individuals.neighbours(node)
        remark = f"{_how_many(neighbours, node)} Ranks are under {model}."
        return replace(neighbours, remarks=[remark])

    sources = individuals.sources(node)
    score = node["score"] or 1
    records = [record | {SHARE_PASSED.name: record["score"] / score} for record in sources.records]
    remark = _how_many(sources, node)
    if teleport := individuals.teleport(node):
        remark += f" Of its score under {model}, {percent(teleport / score)} is given without any link."
    columns = [SHARE_PASSED if shown == PASSES_ON else shown for shown in sources.columns]
    return Exhibit(records, columns, [remark])


def _how_many(linking: Exhibit, node: dict[str, Any]) -> str:
    return f"{counted(len(linking.records), 'node links', 'nodes link')} to “{node['id']}”."


NODE_RANKS = Panel(
    "node-ranks",
    "One node",
    [
        "Its rank under every model, and the nodes most like it with their ranks under the chosen one. At"
        " first it is the top node. Click any node's id, or type one, to explain it."
    ],
    draw=_draw_ranks,
    numbers=lambda analysis: _individuals(analysis).ranks(_node(analysis)).flat_rows(),
    form="content",
    role="why",
    follows=("node",),
    holds_controls=True,
)
NODE_SOURCES = Panel(
    "node-sources",
    "Who links to that node",
    [
        "The nodes that link to it. If the model passes score along links, each is shown with the share of"
        " the node's score that it passes on, the largest first. Otherwise the best ranked come first."
    ],
    draw=if_it_holds(lambda analysis: draw_exhibit(analysis, _links_to(analysis))),
    numbers=lambda analysis: _links_to(analysis).flat_rows(),
    form="content",
    role="why",
    follows=("node",),
)
MOVERS = table_panel(
    "movers",
    "Who gains and loses most",
    ["The largest moves from the base to the model, within the cohort that is chosen on Explore."],
    exhibit_of=lambda analysis: _individuals(analysis).movers(),
)
PAIRS = table_panel(
    "unequal-pairs",
    "Similar nodes ranked far apart",
    [
        "Each selected node beside the similar one that ranks lowest, the widest gaps first. InFoRM narrows"
        " these."
    ],
    exhibit_of=lambda analysis: _individuals(analysis).unequal_pairs(),
)
