"""The panels for a model with scores: its threshold, and the curves that the threshold moves along."""

from collections.abc import Callable
from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import Figure
from evenhand_dashboard.kinds.classification.figures import score_curves as figures
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.curves import ScoreCurves, score_curves
from evenhand_warehouse.kinds.classification.outcomes import Decisions

DRAWN = "Only coloured groups are drawn, and a small one only while you follow it."


def _scored(analysis: Analysis) -> tuple[Decisions, ScoreCurves, float]:
    outcomes = analysis.outcomes
    if not isinstance(outcomes, Decisions) or outcomes.threshold is None:
        raise EvenhandError("These decisions came without scores, so they have no such view.")
    return outcomes, score_curves(outcomes, analysis.table.cells), outcomes.threshold


def _panel(
    name: str,
    title: str,
    help: str,
    chart: Callable[[Analysis, list[tuple[int, Swatch]]], Figure],
    columns: Callable[[ScoreCurves, int], dict[str, Any]],
    note: str = "",
) -> Panel:
    def draw(analysis: Analysis) -> Drawn:
        try:
            _scored(analysis)
        except EvenhandError as error:
            return Drawn(None, str(error))
        groups = figures.drawn_groups(analysis.table, analysis.palette)
        drawn = chart(analysis, groups)
        if any(trace["x"] for trace in drawn["data"]):
            return Drawn(drawn, note.format(least=analysis.question.min_size))
        return Drawn(None, f"No group has enough people for this view. {DRAWN}")

    def numbers(analysis: Analysis) -> list[dict[str, Any]]:
        curves = _scored(analysis)[1]
        return [
            {"group": row.group.description} | dict(zip(own, values, strict=True))
            for index, row in enumerate(analysis.table.rows)
            for own in [columns(curves, index)]
            for values in np.array(list(own.values())).T.tolist()
        ]

    return Panel(name, title, [help, DRAWN], draw, numbers)


def _calibration(analysis: Analysis, groups: list[tuple[int, Swatch]]) -> Figure:
    decisions, curves, threshold = _scored(analysis)
    probabilities, least = decisions.model.facts["probabilities"], analysis.question.min_size
    return figures.calibration(curves, groups, threshold, probabilities=probabilities, least=least)


DISTRIBUTIONS = _panel(
    "distributions",
    "Scores by group",
    "The share of each group at each score. Those at or to the right of the threshold are predicted"
    " positive.",
    lambda analysis, groups: figures.distributions(_scored(analysis)[1], groups, _scored(analysis)[2]),
    lambda curves, group: {"score": curves.centres, "share": curves.shares[group]},
)
ROC = _panel(
    "roc",
    "ROC by group",
    "Each curve is a group's true against false positive rate at every threshold, and its letter is where the"
    " present threshold puts it. A higher curve is a better-informed score. Letters far apart mean that one"
    " threshold treats the groups differently, even if the curves are alike.",
    lambda analysis, groups: figures.roc(_scored(analysis)[1], groups, analysis.table),
    lambda curves, group: {"fpr": curves.roc[group][0], "tpr": curves.roc[group][1]},
)
CALIBRATION = _panel(
    "calibration",
    "Calibration by group",
    "How often the outcome was truly positive at each score. Where lines lie together, a score means the same"
    " in every group. Probabilities should follow the diagonal. Points that would rest on a small group are"
    " left out.",
    _calibration,
    lambda curves, group: {
        "mean_score": curves.mean_scores[group],
        "size": curves.outcomes.count[group],
        "share_positive": curves.outcomes.mean[group],
    },
    "A point needs {least:,} people.",
)


def threshold_controls() -> Any:
    slider = dmc.Slider(
        id=controls.control("threshold_slider"),
        min=0,
        step=1,
        size="sm",
        label={"function": "stopLabel", "options": {"control": "threshold_slider"}},
        thumbLabel="Threshold",
    )
    return html.Div(
        [controls.number("threshold", "Threshold", whole=False, className="inline"), slider],
        className="toolbar",
    )


def settings(analysis: Analysis) -> Settings:
    try:
        _, curves, threshold = _scored(analysis)
    except EvenhandError:
        return {
            "threshold": {"value": "", "disabled": True},
            "threshold_slider": {"value": 0, "stops": [0], "disabled": True},
        }
    return {
        "threshold": {"value": threshold, "min": -1e300, "disabled": False},
        "threshold_slider": controls.slider_settings(curves.stops, threshold) | {"disabled": False},
    }
