"""What Compare adds for a ranking: one kind of fairness against the other, and the top nodes' paths."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.frontier import frontier_chart
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.attributes import NOBODY
from evenhand_dashboard.kinds.ranking.figures.top_nodes import top_nodes
from evenhand_dashboard.pages.group_panels import legend
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.remedy import form_link
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kinds.ranking.why.exhibit import Exhibit
from evenhand_warehouse.kinds.ranking.why.individuals import Individuals

FOLLOWED = 10
MAX_NAMED_MODELS = 8  # the figure numbers any more, and the caption names them


def _draw_fairness(analysis: Analysis) -> Drawn:
    comparison = analysis.comparison
    if len(comparison.summaries) < 2 or not comparison.fairness:  # the tab's first card says so
        return Drawn(None)
    with_bias = [
        summary for summary in comparison.summaries.values() if summary["individual_bias"] is not None
    ]
    if len(with_bias) < 2:
        words = "This needs to know which nodes are similar, which the model inform says."
        return Drawn(None, html.P([words, " ", form_link(analysis.run, "Build the audit with it")]))
    y_axis, x_axis = comparison.axes("individual_bias", "ndkl")
    chart = frontier_chart(comparison, x=x_axis, y=y_axis)
    return Drawn(chart, [html.P(remark) for remark in comparison.remarks])


def _paths(analysis: Analysis) -> Exhibit:
    return Individuals(answers.selection(analysis), analysis.table.cells).across_models(FOLLOWED)


def _draw_paths(analysis: Analysis) -> Drawn:
    if len(analysis.run.manifest.models) < 2:
        return Drawn(None)
    records = _paths(analysis).records
    if not records:
        return NOBODY
    figure = top_nodes(records, analysis.palette.by_group(analysis.table))
    models = analysis.run.entry.models
    key = ""
    if len(models) > MAX_NAMED_MODELS:
        key = "; ".join(f"{number} {model}" for number, model in enumerate(models, start=1))
    return Drawn(
        figure, [legend(analysis), html.P("Click a node, or a model's number, to follow it."), html.P(key)]
    )


FAIRNESS = Panel(
    "both-kinds",
    "Groups against individuals",
    [
        "Across is how unlike the population the selection's groups are, and up is how far apart similar"
        " nodes score. The lower left is fairest. A model that is left of the base and above it has mended"
        " one by harming the other."
    ],
    draw=_draw_fairness,
    numbers=lambda analysis: analysis.comparison.rows(),
    form="content",
    role="whole",
)
TOP_NODES = Panel(
    "top-nodes",
    "Top nodes across the models",
    [
        f"The first {FOLLOWED} of the selection under the base and under the model, each a line in its"
        " group's colour."
    ],
    draw=_draw_paths,
    numbers=lambda analysis: _paths(analysis).flat_rows(),
)
PANELS = (FAIRNESS, TOP_NODES)


def layout(chart: Any, table: Any) -> Cards:
    return [chart], [table, *(panel.card() for panel in PANELS)]
