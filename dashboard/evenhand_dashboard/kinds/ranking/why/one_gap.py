"""The panels about one gap in a ranking: the conclusion, how many links there are, and with whom."""

from dataclasses import replace
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import tag
from evenhand_dashboard.figures.gap_charts import both_in_each
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.link_charts import link_partners
from evenhand_dashboard.pages.panels import Drawn
from evenhand_dashboard.pages.why_gap import about_the_gap, pair_of
from evenhand_dashboard.pages.why_panels import WhyPanels, small_strata_note
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.why import account
from evenhand_warehouse.kinds.ranking.why.account import Account, mean_score_sentence
from evenhand_warehouse.kinds.ranking.why.links import counts_the_top
from evenhand_warehouse.why.conclusion import Conclusion
from evenhand_warehouse.why.controls import Control, Controls
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.wording import rounded


def _account(analysis: Analysis, gap: Gap) -> Account:
    return analysis.remember(("account", gap.row), lambda: Account.of(answers.selection(analysis), gap))


class _RankingPanels(WhyPanels):
    def controls_for(self, analysis: Analysis, gap: Gap) -> Controls:
        return _account(analysis, gap).controls

    def conclude(self, analysis: Analysis, gap: Gap) -> Conclusion:
        # The account is shared by every view of this group, and `gap.aside` is this view's own.
        return replace(_account(analysis, gap).conclusion(), gap=gap)

    def own_panel_of(self, analysis: Analysis, control: Control) -> str:
        degrees = _account(analysis, control.gap).degrees
        return account.DEGREES if degrees and control.held == degrees.held else ""


OF_THE_GAP = _RankingPanels("ranking-")


def _draw_degrees(analysis: Analysis, gap: Gap) -> Drawn:
    figures = _account(analysis, gap)
    degrees = figures.degrees
    if degrees is None:
        return Drawn(None)
    selection = figures.selection
    chart = both_in_each(
        gap,
        degrees.bands,
        pair_of(analysis, gap),
        title="Links to a node" if RunFacts.of(analysis.run.manifest).directed else "Links",
        share_of_total=f"Share of {selection.name}" if counts_the_top(selection, gap) else "",
    )
    own, other = map(rounded, degrees.means)
    sentences = [
        f"The mean is {own} links in this group, and {other} in the reference group.",
        mean_score_sentence(gap, degrees),
    ]
    if analysis.question.where:
        sentences.append("Every share is of the nodes that the filter keeps.")
    return Drawn(chart, [tag("p", " ".join(sentences)), tag("p", small_strata_note(gap, degrees.bands))])


def _degree_numbers(analysis: Analysis, gap: Gap) -> list[dict[str, Any]]:
    figures = _account(analysis, gap)
    if figures.degrees is None:
        return []
    records = []
    for band in figures.degrees.bands:
        record = {"measure": gap.measure.name, **band.record()}
        if counts_the_top(figures.selection, gap):
            record["share_of_selection"] = band.share_of_total
        records.append(record)
    return records


DEGREES = about_the_gap(
    account.DEGREES,
    "How many links they have",
    (
        "Nodes are in bands by the number of others that link to them. The first bars show how each of the"
        " two groups is spread over the bands, and the second how it fares in each.",
        "If the groups are in different bands and fare alike within one, the gap goes with the number of"
        " links. That is a fact of the network, whatever model made the scores. Having fewer links may itself"
        " be unfair.",
    ),
    draw=_draw_degrees,
    numbers=_degree_numbers,
)


def _draw_partners(analysis: Analysis, gap: Gap) -> Drawn:
    partners = _account(analysis, gap).partners
    if partners is None:
        return Drawn(None)
    palette = analysis.palette
    swatch, _ = pair_of(analysis, gap)
    shown = sorted({*palette.rows(), gap.row, *partners.largest()})
    note = f"These are the links of “{swatch.label}”. An outline is what random mixing would give."
    if len(shown) < len(palette.swatches):
        note += " Only some groups are drawn, and the CSV has all."
    if analysis.question.where:
        note += " Links with nodes that the filter leaves out make up the rest."
    return Drawn(link_partners(partners, {row: palette.swatches[row] for row in shown}), note)


def _partner_numbers(analysis: Analysis, gap: Gap) -> list[dict[str, Any]]:
    partners = _account(analysis, gap).partners
    return partners.exhibit(gap).flat_rows() if partners else []


PARTNERS = about_the_gap(
    account.PARTNERS,
    "Whom they link with",
    (
        "Each row is a group at the other end of the explained group's links. A bar longer than its outline"
        " is more than random mixing would give, in which every node keeps its number of links.",
        "This is the network, before any model. Links count by their weights, and those of a node to itself"
        " are left out. Click a row to explain that group.",
    ),
    draw=_draw_partners,
    numbers=_partner_numbers,
)
