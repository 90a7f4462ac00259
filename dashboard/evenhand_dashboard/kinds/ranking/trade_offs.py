"""What Compare adds for a ranking: one kind of fairness against the other, and the top nodes' paths."""

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.attributes import NOBODY
from evenhand_dashboard.kinds.ranking.figures.top_nodes import top_nodes
from evenhand_dashboard.pages.group_panels import legend
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.ranking.why.exhibit import Exhibit
from evenhand_warehouse.kinds.ranking.why.individuals import Individuals

FOLLOWED = 10


def _draw_fairness(analysis: Analysis) -> Drawn:
    compared = analysis.comparison
    absent = [model for model, summary in compared.summaries.items() if summary["individual_bias"] is None]
    drawable = len(absent) < len(compared.summaries) and compared.fairness
    figure = trade_off(compared, *compared.axes("individual_bias", "ndkl")) if drawable else None
    lacking = ["There is only one group. Tick an attribute that divides the nodes."] * (not compared.fairness)
    return Drawn(figure, [html.P(line) for line in (*lacking, *compared.remarks)])


def _paths(analysis: Analysis) -> Exhibit:
    return Individuals(answers.selection(analysis), analysis.table.cells).across_models(FOLLOWED)


def _draw_paths(analysis: Analysis) -> Drawn:
    if not (records := _paths(analysis).records):
        return NOBODY
    node = analysis.view.text("node")
    figure = top_nodes(records, analysis.palette.by_group(analysis.table), node)
    models = analysis.run.entry.models
    names = "; ".join(f"{n} {model}" for n, model in enumerate(models, 1)) * (len(models) > 8)
    said = f"Following {node}." if any(r["id"] == node for r in records) else "Click a node to follow it."
    return Drawn(figure, [html.Div(legend(analysis), className="legend"), html.P(said), html.P(names)])


FAIRNESS = Panel(
    "both-kinds",
    "Groups against individuals",
    [
        "Across is how unlike the population the selection's groups are, and up is how far apart similar"
        " nodes score. The lower left is fairest. A model that is left of the base and above it has mended"
        " one by harming the other."
    ],
    _draw_fairness,
    lambda analysis: analysis.comparison.rows(),
)
TOP_NODES = Panel(
    "top-nodes",
    "Top nodes across the models",
    [
        f"The first {FOLLOWED} of the selection under the base and under the model, each a line in its"
        " group's colour."
    ],
    _draw_paths,
    lambda analysis: _paths(analysis).flat_rows(),
)
PANELS = (FAIRNESS, TOP_NODES)
