"""Compare, for any kind of audit: its frontier, its table of models, and its layout."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.frontier import drawable, frontier_chart, roles_of
from evenhand_dashboard.figures.model_badges import model_entry
from evenhand_dashboard.pages import controls, model_rules, side_by_side
from evenhand_dashboard.pages.controls import Settings, label_of
from evenhand_dashboard.pages.gains import GAINS
from evenhand_dashboard.pages.kind_page import page_of
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.remedy import (
    ANSWER,
    any_remedy_in,
    can_choose,
    explore_link,
    following_models,
    scope_of,
)
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_warehouse.errors import listing
from evenhand_warehouse.gate.remedy import Remedy, is_of_fairness
from evenhand_warehouse.groups.comparison import Comparison, of_the_whole_alone
from evenhand_warehouse.kind import kind_of, model_noun
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.models import format_models
from evenhand_warehouse.tables.table import Column, Medium, text_cell, yes_or_no_cell
from evenhand_warehouse.wording import plural_of


def _order(analysis: Analysis) -> Sequence[str]:
    return page_of(analysis.run).model_order(analysis) or analysis.run.entry.models


def _asked_about(compared: Comparison, chosen: Remedy | None) -> list[Measure]:
    """Returns the measures that the choice rests on, and that the models have figures for."""
    if chosen is None:
        return []
    return [measure for measure in chosen.choice.measures if measure in compared.measures]


def _axis_names(analysis: Analysis) -> dict[str, str | None]:
    """Returns the measure on each axis. Until the reader chooses, they are those that the choice rests on."""
    compared = analysis.comparison
    axes = {"quality": compared.quality, "fairness": compared.fairness}
    asked = _asked_about(compared, any_remedy_in(analysis))
    for measure in asked:
        axis = "fairness" if is_of_fairness(measure) else "quality"
        if measure not in axes.values() and axes[axis] not in asked:
            axes[axis] = measure
    names = {axis: measure.name if measure else None for axis, measure in axes.items()}
    return {axis: analysis.view.text(axis) or name for axis, name in names.items()}


def _draw_chart(analysis: Analysis) -> Drawn:
    if not can_choose(analysis):  # the answer's card says why
        return Drawn(None)
    compared = analysis.comparison
    y_axis, x_axis = compared.axes(**_axis_names(analysis))
    drawn = drawable(compared, x=x_axis, y=y_axis)
    notes = [f"{measure.title}: {measure.meaning}" for measure in (y_axis, x_axis)]
    if undrawn := [model for model in compared.summaries if model not in drawn]:
        notes.append(f"Not drawn, having no figure for an axis: {listing(undrawn)}.")
    chart = frontier_chart(
        compared, x=x_axis, y=y_axis, order=_order(analysis), remedy=any_remedy_in(analysis)
    )
    return Drawn(chart, " ".join(notes))


def _draw_table(analysis: Analysis) -> Drawn:
    compared = analysis.comparison
    chosen = any_remedy_in(analysis)
    axes = None
    if compared.quality and compared.fairness:
        axes = compared.axes(**_axis_names(analysis))
    measures = list(dict.fromkeys([*compared.shown, *_asked_about(compared, chosen)]))
    table = format_models(compared, noun=model_noun(analysis.run), measures=measures, axes=axes).on(
        Medium.SCREEN
    )

    models = list(compared.summaries)
    name_column, *columns = table.columns
    if len(models) == 1:
        columns = [column for column in columns if column.name != "frontier"]
    if chosen and chosen.rules:
        meets = [yes_or_no_cell(not chosen.missed_by(model)) for model in models]
        columns.insert(0, Column("rules", "Meets the rules", meets))
    columns.append(Column("explore", "Its groups", [text_cell(model) for model in models]))
    names = []
    for cell in name_column.cells:
        entry = model_entry(
            cell.value, _order(analysis), hollow=bool(chosen and chosen.is_ruled_out(cell.value))
        )
        names.append(
            [entry, roles_of(cell.value, chosen), html.Small(", ".join(cell.marks), className="flag")]
        )
    links = [explore_link(analysis, model, "Explore") for model in models]
    drawn = result_table(replace(table, columns=[name_column, *columns]), {"model": names, "explore": links})
    notes = [scope_of(analysis), *notes_on_screen(table), *of_the_whole_alone(analysis.outcomes)]
    return Drawn(following_models(drawn, models), " ".join(notes))


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return analysis.comparison.rows()


CHART = Panel(
    "trade-off",
    "Quality against fairness",
    [
        "Each mark is a model or a column of decisions, measured on the groups that you ticked. One is on the"
        " frontier if no other beats it on one axis without losing on the other. What a rule forbids is"
        " shaded, and the models that it rules out are hollow.",
        "Click a mark to follow that model in every view, and again to let it go. A mark that would hide"
        " another stands above or below its own small point.",
        "The frontier goes by the estimates. Where the 95% intervals overlap widely, the data cannot tell"
        " them apart. Where there is no true answer, quality is how close a model stays to the base.",
    ],
    draw=_draw_chart,
    numbers=_numbers,
    form="content",
    role="whole",
)
MODELS = Panel(
    "models",
    "Models",
    [
        "Each one's summary on the same groups, with 95% intervals in grey. Hover over a heading for its"
        " meaning. Click a row to follow that model, and again to let it go."
    ],
    draw=_draw_table,
    numbers=_numbers,
    form="content",
)
PANELS = (ANSWER, model_rules.RULES, CHART, GAINS, MODELS, *side_by_side.PANELS)


def layout(run: Run) -> Cards:
    kind = kind_of(run)
    if not kind.models_are_rivals:
        return side_by_side.layout(run)
    cards = [ANSWER.card()]
    if kind.takes_controls and run.manifest.models:
        cards.insert(0, side_by_side.TABLE.card())
    table = replace(MODELS, title=plural_of(model_noun(run)).capitalize()).card()
    below_them = None
    if len(run.manifest.models) > 1:
        axes = [
            controls.select("quality", "Y axis", [], className="inline"),
            controls.select("fairness", "X axis", [], className="inline"),
        ]
        measure = controls.select("measure", label_of("measure"), [], className="inline")
        cards += [model_rules.card(run), CHART.card(tools=axes), GAINS.card(tools=[measure])]
        below_them = table
    elif run.manifest.models:  # there is room for it beside the sidebar
        cards.append(table)
    beside, below = page_of(run).compare(run, html.Div(cards, className="column"), below_them)
    return beside, [card for card in below if card is not None]


def settings(analysis: Analysis) -> Settings:
    """Returns the value and the choices of each control on this tab."""
    settings = dict(page_of(analysis.run).compare_settings(analysis))
    if len(analysis.run.manifest.models) < 2 or not kind_of(analysis.run).models_are_rivals:
        return settings
    choices = [{"value": measure.name, "label": measure.title} for measure in analysis.comparison.measures]
    for axis, name in _axis_names(analysis).items():
        settings[axis] = {"value": name, "data": choices}
    return settings | model_rules.settings(analysis)
