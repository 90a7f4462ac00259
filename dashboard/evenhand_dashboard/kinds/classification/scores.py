"""The panels for a model with scores: its threshold, and the curves that the threshold moves along."""

from collections.abc import Callable
from typing import Any, NamedTuple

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
from evenhand_warehouse.kinds.classification.decisions import Decisions
from evenhand_warehouse.statistics.tally import Floats

DRAWN = "A small or a grey group is drawn only while you follow it."
NO_SCORES = "These decisions came without scores, so they have no such view."

Groups = list[tuple[int, Swatch]]  # each one's row in the group table, and how it is drawn


class Scored(NamedTuple):
    """The model in view, where it has scores."""

    curves: ScoreCurves
    threshold: float
    probabilities: bool


def _scored(analysis: Analysis) -> Scored | None:
    decisions = analysis.outcomes
    if not isinstance(decisions, Decisions) or decisions.threshold is None:
        return None
    curves = score_curves(decisions, analysis.table.cells)
    return Scored(curves, decisions.threshold, decisions.model_facts.probabilities)


def _panel(
    name: str,
    title: str,
    help: str,
    *,
    chart: Callable[[Analysis, Scored, Groups], Figure],
    columns: Callable[[ScoreCurves, int], dict[str, Floats]],
    note: str = "",
) -> Panel:
    """Returns a panel that draws a curve for each group.

    Args:
        name: Its id.
        title: Its heading.
        help: What it shows.
        chart: Draws it.
        columns: Gives one group's numbers, for a download.
        note: What is said below it, in which `{min_size}` stands for the minimum group size.
    """

    def draw(analysis: Analysis) -> Drawn:
        scored = _scored(analysis)
        if scored is None:
            return Drawn(None)
        figure = chart(analysis, scored, figures.drawn_groups(analysis.table, analysis.palette))
        if not any(trace["x"] for trace in figure["data"]):
            return Drawn(None, f"No group has enough people for this view. {DRAWN}", partial=("group",))
        return Drawn(figure, note.format(min_size=analysis.question.min_size), partial=("group",))

    def numbers(analysis: Analysis) -> list[dict[str, Any]]:
        scored = _scored(analysis)
        if scored is None:
            raise EvenhandError(NO_SCORES)
        records = []
        for index, row in enumerate(analysis.table.rows):
            curve = columns(scored.curves, index)
            for point in np.column_stack(list(curve.values())).tolist():
                records.append({"group": row.group.description} | dict(zip(curve, point, strict=True)))
        return records

    return Panel(name, title, [help, DRAWN], draw, numbers)


def _distributions_chart(analysis: Analysis, scored: Scored, groups: Groups) -> Figure:
    return figures.distributions(scored.curves, groups, scored.threshold)


def _distribution_columns(curves: ScoreCurves, group: int) -> dict[str, Floats]:
    return {"score": curves.centres, "share": curves.shares[group]}


def _roc_chart(analysis: Analysis, scored: Scored, groups: Groups) -> Figure:
    return figures.roc(scored.curves, groups, analysis.table)


def _roc_columns(curves: ScoreCurves, group: int) -> dict[str, Floats]:
    fpr, tpr = curves.roc[group]
    return {"fpr": fpr, "tpr": tpr}


def _calibration_chart(analysis: Analysis, scored: Scored, groups: Groups) -> Figure:
    return figures.calibration(
        scored.curves,
        groups,
        scored.threshold,
        probabilities=scored.probabilities,
        least=analysis.question.min_size,
    )


def _calibration_columns(curves: ScoreCurves, group: int) -> dict[str, Floats]:
    return {
        "mean_score": curves.mean_scores[group],
        "size": curves.outcomes.count[group],
        "share_positive": curves.outcomes.mean[group],
    }


DISTRIBUTIONS = _panel(
    "distributions",
    "Scores by group",
    "The share of each group at each score. Those at or to the right of the threshold are predicted"
    " positive.",
    chart=_distributions_chart,
    columns=_distribution_columns,
)
ROC = _panel(
    "roc",
    "ROC by group",
    "Each curve is a group's true against false positive rate at every threshold, and its letter is where the"
    " present threshold puts it. A higher curve is a better-informed score. Letters far apart mean that one"
    " threshold treats the groups differently, even if the curves are alike.",
    chart=_roc_chart,
    columns=_roc_columns,
)
CALIBRATION = _panel(
    "calibration",
    "Calibration by group",
    "How often the outcome was truly positive at each score. Where lines lie together, a score means the same"
    " in every group. Probabilities should follow the diagonal. Points that would rest on a small group are"
    " left out.",
    chart=_calibration_chart,
    columns=_calibration_columns,
    note="A point needs {min_size:,} people.",
)


def threshold_controls() -> html.Div:
    """Returns a box and a slider, either of which sets a what-if threshold."""
    slider = dmc.Slider(
        id=controls.control("threshold_slider"),
        min=0,
        step=1,
        size="sm",
        label={"function": "stopLabel", "options": {"control": "threshold_slider"}},
        thumbLabel="Threshold",
    )
    return html.Div(
        [controls.number("threshold", "Threshold"), slider],
        className="stack threshold",
    )


def settings(analysis: Analysis) -> Settings:
    """Returns the state of the threshold's controls, which are disabled for a model with no scores."""
    scored = _scored(analysis)
    if scored is None:
        return {
            "threshold": {"value": "", "disabled": True},
            "threshold_slider": {"value": 0, "stops": [0], "disabled": True},
        }
    slider = controls.slider_settings(scored.curves.stops, scored.threshold)
    box = controls.number_settings(float(scored.threshold), percent=scored.probabilities)
    return {
        "threshold": box | {"disabled": False},
        "threshold_slider": slider | {"disabled": False},
    }
