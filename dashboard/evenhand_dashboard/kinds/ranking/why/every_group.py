"""The panels that have every group: at each cut-off, and in tables of links, degree and order."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.cut_off_curves import cut_off_curves
from evenhand_dashboard.kinds.ranking.why.exhibits import table_panel
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import account, cut_offs, flows, gaps
from evenhand_warehouse.kinds.ranking.why.exhibit import Exhibit

ONLY_COLOURED = "Only the coloured groups are drawn. Pin others in the table on Explore."
CSV_AS_DRAWN = "With so many groups, the CSV too has only these."


def _selection_and_cells(analysis: Analysis) -> tuple[Selection, Cells]:
    return answers.selection(analysis), analysis.table.cells


def _draw_cut_offs(analysis: Analysis) -> Drawn:
    if not analysis.table.cells.attributes:  # everyone is all of every top
        return Drawn(None)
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


CUT_OFFS = Panel(
    account.CUT_OFFS,
    "Every cut-off",
    [
        "Each group's share of the top k, from the first node to all of them. Grey is what chance would"
        " give.",
        cut_offs.METHOD,
    ],
    draw=_draw_cut_offs,
    numbers=_cut_off_numbers,
)
HOMOPHILY = table_panel(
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
LIKE_DEGREE = table_panel(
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
ORDER = table_panel(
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
