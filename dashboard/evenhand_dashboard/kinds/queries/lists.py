"""The sidebar: whose lists are shown, how many of their places count, and what makes a group."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.queries import answers
from evenhand_dashboard.pages import attribute_choice, controls, outcome_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


def _extent(analysis: Analysis) -> dict[str, Any]:
    return answers.results(analysis).totals(
        "count(DISTINCT pool) AS queries, count(DISTINCT person) AS people, count(*) AS rows,"
        " min(pool_size) AS smallest_pool, max(pool_size) AS largest_pool"
    )


def _draw(analysis: Analysis) -> Drawn:
    extent = _extent(analysis)
    sizes = counted(extent["largest_pool"], "candidate")
    if extent["smallest_pool"] < extent["largest_pool"]:
        sizes = f"{extent['smallest_pool']:,} to {sizes}"
    queries = counted(extent["queries"], "query of", "queries, each of")
    if extent["people"] < extent["rows"]:
        who = f"{counted(extent['people'], 'candidate')} in {extent['rows']:,} rows, since some recur"
    else:
        who = f"{counted(extent['rows'], 'candidate')}, each taken to be a different person"
    lead = "The filter keeps" if analysis.question.where else "They hold"
    return Drawn(None, html.P(f"{queries} {sizes}. {lead} {who}."))


PANEL = Panel(
    name="query-lists",
    title="Lists",
    help=[
        "Each query has a pool of candidates, and a model puts them in order. Every view follows the model"
        " that you choose.",
        "Top is how many first places of each list count: a number such as 10, or a share of each pool such"
        " as 5%, rounded up. Choose as many as people really look at.",
    ],
    draw=_draw,
    numbers=lambda analysis: [_extent(analysis)],
    form="content",
    holds_controls=True,
)


def card(run: Run) -> Any:
    model = controls.select("model", controls.label_of("model"), run.entry.models)
    top = controls.text("top", controls.label_of("top"), placeholder="10 or 5%", className="top")
    return PANEL.card(above=[html.Div([model, top], className="row")])


def _gap(analysis: Analysis, cells: Cells) -> attribute_choice.Bar:
    """Goes by the totals alone. The engine's gap comes with an interval, which takes two more scans."""
    results = answers.results(analysis)
    if results.has_whole_pools and results.of_pools.issuperset(cells.attributes):
        return attribute_choice.NO_BAR
    tally = cells[results.tested]
    values = tally.mean[cells.eligible(analysis.question.min_size) & (tally.weight > 0)]
    if len(values) < 2:
        return attribute_choice.NO_BAR
    gap = float(values.max() - values.min())
    return gap, results.tested.show_bare_gap(gap)


CHOICE = attribute_choice.panel(
    "query-attributes",
    [
        *outcome_panels.CHOICE_HELP,
        "An attribute of the queries, such as the job, has no bar: each of its values gets just its share.",
    ],
    _gap,
)


def attributes_card(run: Run) -> Any:
    bars = html.P("Bars: highest group minus lowest.", className="note")
    return attribute_choice.card(CHOICE, run, bars)


def settings(analysis: Analysis) -> Settings:
    top = {"value": str(answers.results(analysis).top), "declared": "typed"}
    return outcome_panels.settings(analysis) | {"top": top}
