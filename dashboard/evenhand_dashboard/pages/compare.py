"""Compare: every model's quality beside its fairness, for any kind of audit."""

from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.kind_page import page_of
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_dashboard.state import Changes
from evenhand_warehouse.errors import listing
from evenhand_warehouse.kind import model_noun
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.models import format_models
from evenhand_warehouse.tables.table import Cell, Medium
from evenhand_warehouse.wording import exact


def _axes(analysis: Analysis) -> tuple[Measure, Measure]:
    return analysis.comparison.axes(analysis.view.text("quality"), analysis.view.text("fairness"))


def _draw_chart(analysis: Analysis) -> Drawn:
    compared = analysis.comparison
    quality, fairness = _axes(analysis)
    notes = []
    if len(compared.summaries) == 1:
        notes.append(
            f"There is no other {model_noun(analysis.run)} to compare with. Build the audit with more, to see"
            " what each gains and costs."
        )
    notes += [f"{measure.title}: {measure.meaning}" for measure in (quality, fairness)]
    undrawn = [
        model
        for model, summary in compared.summaries.items()
        if summary[quality.name] is None or summary[fairness.name] is None
    ]
    if undrawn:
        notes.append(f"Not drawn, having no figure for an axis: {listing(undrawn)}.")
    figure = trade_off(compared, quality, fairness, page_of(analysis.run).model_order(analysis))
    return Drawn(figure, [*(html.P(note) for note in notes), *warning_notes(compared.warnings)])


def _draw_table(analysis: Analysis) -> Drawn:
    compared = analysis.comparison
    axes = None
    if compared.quality and compared.fairness:
        axes = _axes(analysis)
    table = format_models(compared, noun=model_noun(analysis.run), axes=axes).on(Medium.SCREEN)
    links = [_model_link(analysis, cell) for cell in table.column("model").cells]
    return Drawn(result_table(table, {"model": links}), " ".join(notes_on_screen(table)))


def _model_link(analysis: Analysis, model: Cell) -> list[Any]:
    """Returns a link that explores the model with the what-ifs that it was compared with, and its flags."""
    changes: Changes = {"model": model.value, "tab": None}
    for name, value in analysis.comparison.what_ifs[model.value].items():
        changes[name] = None if value is None else exact(value)
    link = html.A(model.text, href=analysis.view.changed(changes).link)
    return [link, html.Small(", ".join(model.marks), className="flag")]


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return analysis.comparison.rows()


CHART = Panel(
    "trade-off",
    "Quality against fairness",
    [
        "Each mark is a model or a column of decisions, measured on the groups that you ticked. One is on the"
        " frontier if no other beats it on one axis without losing on the other. Click a mark to explore it.",
        "The frontier goes by the estimates. Where the 95% intervals overlap widely, the data cannot tell"
        " them apart. A ranking has no true answer, so its quality is how close it stays to the base.",
    ],
    draw=_draw_chart,
    numbers=_numbers,
)
MODELS = Panel(
    "models",
    "Models",
    [
        "Each one's summary on the same groups, with 95% intervals in grey. Hover over a heading for its"
        " meaning."
    ],
    draw=_draw_table,
    numbers=_numbers,
    form="content",
)
PANELS = (CHART, MODELS)


def layout(run: Run) -> Cards:
    axes = [
        controls.select("quality", "Y axis", [], className="inline"),
        controls.select("fairness", "X axis", [], className="inline"),
    ]
    table = replace(MODELS, title=f"{model_noun(run).capitalize()}s").card()
    return page_of(run).compare(run, CHART.card(tools=axes), table)


def settings(analysis: Analysis) -> Settings:
    """Returns the value and the choices of each control on this tab."""
    settings = dict(page_of(analysis.run).compare_settings(analysis))
    if not analysis.run.manifest.models:
        return settings
    compared = analysis.comparison
    choices = [{"value": measure.name, "label": measure.title} for measure in compared.measures]
    for axis, default in (("quality", compared.quality), ("fairness", compared.fairness)):
        chosen = analysis.view.text(axis)
        if chosen is None and default is not None:
            chosen = default.name
        settings[axis] = {"value": chosen, "data": choices}
    return settings
