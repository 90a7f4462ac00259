"""The Selection panel: which two models, and which ranks."""

from itertools import pairwise
from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.score_histogram import score_histogram
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.ranking.clusters import round_numbers
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, rounded

MAX_LABEL_IN_A_ROW = 12  # characters; with a longer one, the two models' menus are stacked
NARROW = {"flex": "0 0 44px", "styles": {"input": {"paddingInline": 6}}}  # leaves room for long ranks


def _draw(analysis: Analysis) -> Drawn:
    extent = answers.extent(analysis)
    summary = f"{counted(extent.nodes, 'node')} of {analysis.outcomes.size:,} selected"
    if extent.edges is not None:
        summary += f", with {counted(extent.edges, 'edge')} among them"
    if extent.low is not None and extent.high is not None:
        summary += f". Scores {rounded(extent.low, 4)} to {rounded(extent.high, 4)}"
    return Drawn(score_histogram(answers.histogram(analysis)), f"{summary}.")


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    histogram = answers.histogram(analysis)
    bins = zip(
        pairwise(histogram.edges.tolist()), histogram.nodes.tolist(), histogram.selected.tolist(), strict=True
    )
    return [
        {"low": low, "high": high, "nodes": nodes, "selected": selected}
        for (low, high), nodes, selected in bins
    ]


PANEL = Panel(
    "selection",
    "Selection",
    [
        "The selection is a range of ranks under the model. The base's selection is the same ranks under the"
        " base. Every other view is about these nodes.",
        "The histogram shows the model's scores, with the selected nodes dark. Drag across its bars, move the"
        " slider or type the ranks: the three stay in step. Or type a share of all nodes, such as 5%.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
    holds_controls=True,
)


def card(run: Run) -> Any:
    labels = [model.label for model in run.manifest.models]
    slider = dmc.RangeSlider(
        id=controls.control("rank_slider"),
        min=0,
        step=1,
        minRange=0,
        size="sm",
        label={"function": "stopLabel", "options": {"control": "rank_slider"}},
        thumbFromLabel="First rank",
        thumbToLabel="Last rank",
    )
    numbers = [
        controls.number("first", "From rank"),
        controls.number("last", "To rank"),
        controls.text("share", "Or top", placeholder="5%", **NARROW),
        controls.number("bins", "Bars", **NARROW),
    ]
    models = [controls.select("base", "Base", labels), controls.select("model", "Model", labels)]
    layout = "row"
    if any(len(label) > MAX_LABEL_IN_A_ROW for label in labels):
        layout = "stack"
    return PANEL.card(
        above=[html.Div(models, className=layout)],
        below=[slider, html.Div(numbers, className="row")],
    )


def settings(analysis: Analysis) -> Settings:
    """Returns the state of the panel's controls."""
    selection = answers.selection(analysis)
    ranked = selection.facts.scored
    stops = {int(number) for number in round_numbers(1, ranked)} | {ranked}
    return {
        "base": {"value": selection.base.label},
        "model": {"value": selection.model.label},
        "first": controls.number_settings(selection.first, 1, ranked),
        "last": controls.number_settings(selection.last, 1, ranked),
        "share": {"value": selection.share or ""},
        "rank_slider": controls.slider_settings(sorted(stops), (selection.first, selection.last)),
        "bins": controls.number_settings(answers.bins(analysis), answers.MIN_BINS, answers.MAX_BINS),
    }
