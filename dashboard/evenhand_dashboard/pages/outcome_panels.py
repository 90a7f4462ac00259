"""The panels for any audit in which each subject has an outcome of its own."""

from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.group_dots import group_dots
from evenhand_dashboard.pages import attribute_choice, contrast, controls, group_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kind import model_noun
from evenhand_warehouse.store.run import Run


def showing(analysis: Analysis) -> Any:
    """Returns the sentence that says how many subjects there are, and which outcome is shown."""
    outcomes = analysis.outcomes
    return html.P(f"{outcomes.rows_in_words(outcomes.size)}. Showing {outcomes.title}.")


def _gap(analysis: Analysis, cells: Cells) -> attribute_choice.Bar:
    measure = analysis.outcomes.tested
    gap = estimates.plain(estimates.gap(cells, measure, analysis.question.min_size))[0]
    return gap, measure.as_difference().show_bare(gap).removeprefix("+")


CHOICE_HELP = (
    "Tick attributes to make groups: each combination of their values is one. The bar is the gap between"
    " an attribute's highest and lowest group on the chosen measure.",
    "The gap is not a test. An attribute with many values has a wide one by chance alone.",
)
CHOICE = attribute_choice.panel("attribute-gaps", CHOICE_HELP, _gap)


def _draw_dots(analysis: Analysis) -> Drawn:
    palette = analysis.palette
    note = ""
    if palette.partial:
        note = (
            "The coloured groups are drawn, and those that are worst off. Follow or pin others in the table."
        )
    chart = group_dots(analysis.table, analysis.outcomes.charted_measures, palette)
    return Drawn(chart, note, partial=palette.partial)


DOTS = Panel(
    name="dots",
    title="How each group fares",
    help=[
        "A dot is a group's value, and its line the 95% interval. The dotted line is the reference group's"
        " value, or everyone's, or 1 for a measure that is set against a fair share. A hollow dot is a small"
        " group. The chosen measure comes first. Click a row to follow its group in every view.",
        contrast.HELP,
    ],
    draw=_draw_dots,
    numbers=lambda analysis: analysis.table.flat_rows(),
    form="content",
    holds_controls=True,
)
FINDINGS = group_panels.findings_panel("outcome-findings", [])
PANELS = (CHOICE, FINDINGS, DOTS)


def sidebar(run: Run, model: Panel, *more_controls: Any) -> list[Any]:
    """Returns the card of the `model` panel, with any more controls, and the Attributes card."""
    title = model_noun(run).capitalize()
    chooser = controls.select("model", title, [stored.label for stored in run.manifest.models])
    return [replace(model, title=title).card(above=[chooser, *more_controls]), attributes_card(run)]


def attributes_card(run: Run) -> Any:
    bars = html.P("Bars: highest group minus lowest, in points for a rate.", className="note")
    return attribute_choice.card(CHOICE, run, bars)


def leading_cards() -> list[Any]:
    return [FINDINGS.card(), DOTS.card(above=[contrast.toolbar()])]


def settings(analysis: Analysis) -> Settings:
    return {"model": {"value": analysis.outcomes.model.label}}
