"""The findings, with the measures of whole lists beside them."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.queries import answers
from evenhand_dashboard.pages import group_panels
from evenhand_warehouse.kinds.queries.measures import MIN_SKEW, NDCG, NDKL
from evenhand_warehouse.messages import worded

OF_WHOLE_LISTS = (NDKL, MIN_SKEW, NDCG)


def _figures(analysis: Analysis) -> list[Any]:
    """Returns each figure over its level by chance, since even shuffled lists are not in proportion."""
    summary = analysis.summary
    skews = answers.skews(analysis)
    says_nothing = {NDKL: skews.ndkl_is_fixed, MIN_SKEW: skews.min_skew_is_fixed}  # and a warning says why
    figures = []
    for measure in OF_WHOLE_LISTS:
        if summary.get(measure.name) is None or says_nothing.get(measure):
            continue
        parts: list[Any] = [html.Span(f"{measure.title} "), html.B(measure.show(summary[measure.name]))]
        by_chance = summary.get(f"{measure.name}_by_chance")
        if by_chance is not None:
            parts.append(html.Small(f" {measure.show(by_chance)} by chance"))
        figures.append(
            html.Span(parts, title=worded(f"{measure.meaning} {measure.show_with_limits(summary)}"))
        )
    return figures


PANEL = group_panels.findings_panel(
    "query-findings",
    [
        "A group is set against its own pools, so one that is scarce among the candidates is not for that"
        " reason found scarce at the top. Who gets into a pool is not tested. A candidate who is in many"
        " pools counts as one person.",
        *(f"{measure.title}: {measure.meaning}" for measure in OF_WHOLE_LISTS),
        "“By chance” is what lists in random order would give. These figures describe, and are not tests.",
    ],
    figures=_figures,
)
