"""Where each group's score comes from, or else how to get a model whose scores can be traced."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import tag
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.link_charts import score_sources
from evenhand_dashboard.kinds.ranking.figures.score_flows import score_flows
from evenhand_dashboard.kinds.ranking.why.exhibits import if_it_holds
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.parts import link_to
from evenhand_dashboard.pages.why_gap import gap_of
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.why import account, flows
from evenhand_warehouse.kinds.ranking.why.exhibit import Exhibit

MAX_STEM = 90  # of a new audit's name, which may have 100 characters
RESTARTS = (
    "Some score follows no link: the walk's fresh starts, what nodes without links hand back, and what"
    " fairpr spreads to make up a share."
)


def _sources(analysis: Analysis) -> Exhibit:
    return flows.score_sources(answers.selection(analysis), analysis.table.cells)


def _draw_sources(analysis: Analysis) -> Drawn:
    palette = analysis.palette
    records = _sources(analysis).records
    shown = palette.rows()
    if (gap := gap_of(analysis)) and gap.row not in shown:
        shown = sorted([*shown, gap.row])
    note = f"These are the scores of {answers.selection(analysis).model.label}."
    if palette.partial:
        note += " Only some groups are drawn, and the CSV has all."
    chart = score_sources([records[row] for row in shown], [palette.swatches[row] for row in shown])
    return Drawn(chart, note, partial=palette.partial)


SCORE_SOURCES = Panel(
    account.SCORE_SOURCES,
    "Each group's share of the score",
    [
        "A node passes score along its links. The first bars set a group's share of all score beside its"
        " share of the nodes. The second divide its score by where it comes from.",
        RESTARTS,
    ],
    draw=if_it_holds(_draw_sources),
    numbers=lambda analysis: _sources(analysis).flat_rows(),
    form="content",
    role="why",
)


def _draw_flows(analysis: Analysis) -> Drawn:
    selection = answers.selection(analysis)
    if not selection.facts.flow:
        return Drawn(None, tag("p", _how_to_get_a_flow(analysis)))
    return Drawn(score_flows(selection, analysis.table.cells, analysis.palette))


def _how_to_get_a_flow(analysis: Analysis) -> list[Any]:
    """Returns why there is no flow to draw, and the way to one: another model, or a new audit."""
    run = analysis.run
    is_analyst = visitor().is_analyst
    if not RunFacts.of(run.manifest).has_graph:
        reason = "This audit has scores and no graph, so nothing can be said of links. "
        if is_analyst:
            return [reason, tag("a", "Start an audit with the graph", href=link_to("new", form="rank"))]
        return [reason, "An analyst can audit the scores again with their graph."]

    reason = flows.why_no_flow(answers.selection(analysis).model) + " "
    if with_flow := flows.models_with_flow(run.manifest):
        label = with_flow[0].label
        return [reason, tag("a", f"Show it for {label}", href=analysis.view.changed({"model": label}).link)]
    if not is_analyst:
        return [reason, "An analyst can compute PageRank on this graph, whose scores can be traced."]
    name = f"{run.entry.audit[:MAX_STEM]}_computed"
    form = link_to("new", form="rank", name=name, from_audit=run.entry.reference)
    offer = tag("a", "Compute PageRank on this graph", href=form)
    return [reason, offer, " to trace its scores, which may differ from these."]


def _flow_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return Exhibit(flows.flow_records(answers.selection(analysis), analysis.table.cells), ()).flat_rows()


FLOWS = Panel(
    "flows",
    "Where the score comes from",
    [
        "A ribbon is the score that one group passes to another along links, and all that reaches a group on"
        " the right is its whole score. Click a group to explain it.",
        f"{RESTARTS} That is “restarts”.",
    ],
    draw=_draw_flows,
    numbers=_flow_numbers,
)
