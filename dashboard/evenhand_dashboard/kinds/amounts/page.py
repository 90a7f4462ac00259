"""The page of an audit of amounts: the answer, how the amounts are spread, and what controls leave."""

from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.before_and_after import ADJUSTED, UNADJUSTED, GapAxis, Line
from evenhand_dashboard.kinds.amounts import spread
from evenhand_dashboard.pages import after_controls, contrast, group_panels, kind_page, outcome_panels
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kinds.amounts.measures import GROUP_MEASURES
from evenhand_warehouse.store.run import Run


def _leading_gap(analysis: Analysis) -> list[Any]:
    """Returns the gap of the group that is most surely worse off, and what is left of it after controls."""
    before, controlled = analysis.table.compared, analysis.table.controlled
    places = before.surest_harm_first()
    if not places or before.reference is None:
        return []
    lines = [Line(UNADJUSTED, before, places[0])]
    if controlled:
        lines.append(Line(ADJUSTED, controlled.compared, places[0]))
    gaps = GapAxis.of(before, lines[-1].compared)

    sides = f"{before.group(places[0]).label} against {before.cells.group(before.reference).label}"
    what = before.measure.words
    if not gaps.in_per_cent:
        what += ", as a ratio" if gaps.of_ratios else ", as a difference"
    figures = [html.Span(html.Small(f"{sides}: {what}"), className="sides")]
    for line in lines:
        value, low, high = gaps.estimate(line)
        limits = html.Small(gaps.measure.show_limits(low, high))
        figures.append(html.Span([html.Span(f"{line.name} "), html.B(gaps.measure.show(value)), limits]))
    return figures


FINDINGS = group_panels.findings_panel("amount-findings", [], figures=_leading_gap)
AMOUNT = replace(
    kind_page.MODEL,
    name="amount-choice",
    title="Amount",
    help=["Choose among the amounts that the audit was given. Every view follows, on every tab."],
)


class AmountsPage(Page):
    panels = (*Page.panels, AMOUNT, FINDINGS, spread.DISTRIBUTIONS, spread.QUARTILE_BANDS)

    def sidebar(self, run: Run) -> list[Any]:
        return outcome_panels.sidebar(run, AMOUNT)

    def explore(self, run: Run) -> Cards:
        beside = [
            FINDINGS.card(),
            spread.DISTRIBUTIONS.card(above=[contrast.toolbar()]),
            html.Div([after_controls.PANEL.card(), spread.QUARTILE_BANDS.card()], className="pair"),
        ]
        return beside, [group_panels.groups_card(GROUP_MEASURES)]


PAGE = AmountsPage()
