"""A line for each group: the distribution of its scores, its ROC, and its calibration."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand_dashboard.figures.group_intervals import upright
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import GREY, Figure, Trace, axis, caption, figure, text
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.classification.curves import ScoreCurves
from evenhand_warehouse.wording import percent, rounded

HEIGHT = 240
DIAGONAL = {
    "type": "line",
    "x0": 0,
    "y0": 0,
    "x1": 1,
    "y1": 1,
    "line": {"color": GREY, "width": 1},
    "layer": "below",
}


def drawn_groups(table: GroupTable, palette: Palette) -> list[tuple[int, Swatch]]:
    """Returns the coloured groups and any that is followed, each with its row in the table.

    A small group's curve would be mostly noise, so it is drawn only when followed.
    """
    rows = {index for index in palette.coloured() if not table.rows[index].fields["small"]}
    if palette.followed is not None:
        rows.add(palette.followed)
    return [(index, palette.swatches[index]) for index in sorted(rows)]


def _line(swatch: Swatch, x: Sequence[float], y: Sequence[float], hover: list[str]) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": list(x),
        "y": list(y),
        "meta": swatch.meta,
        "line": {"color": swatch.colour, "width": 1.8},
        "hovertext": [f"<b>{text(swatch.label, 50)}</b><br>{words}" for words in hover],
        "hoverinfo": "text",
    }


def _letter(swatch: Swatch, x: float, y: float) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "letter",
        "x": [x],
        "y": [y],
        "meta": swatch.meta,
        "marker": {"size": 13, "symbol": "square", "color": swatch.colour},
        "text": [swatch.letter],
        "textfont": {"size": 9, "color": swatch.ink},
        "cliponaxis": False,
        "hovertext": [f"<b>{text(swatch.label, 50)}</b>"],
        "hoverinfo": "text",
    }


def _lettered(lines: list[tuple[Swatch, Trace]]) -> list[Trace]:
    """Returns the lines and their letters. Each letter is a different way along, so that they seldom meet."""
    letters = []
    for number, (swatch, line) in enumerate(lines):
        if line["x"]:
            point = int((number + 0.5) / len(lines) * len(line["x"]))
            letters.append(_letter(swatch, line["x"][point], line["y"][point]))
    return [line for _, line in lines] + letters


def _threshold_caption(value: float) -> dict[str, Any]:
    mark = caption(f"threshold {rounded(value)}", value, 1, yref="paper", yanchor="bottom")
    return {"margin": {"t": 20, "r": 12}, "annotations": [mark]}


def distributions(curves: ScoreCurves, groups: list[tuple[int, Swatch]], threshold: float) -> Figure:
    """Returns the share of each group at each score. `groups` are from `drawn_groups`."""
    centres = curves.centres.tolist()
    lines = []
    for index, swatch in groups:
        shares = np.nan_to_num(curves.shares[index]).tolist()
        hover = [
            f"{percent(share)} score about {rounded(x)}" for x, share in zip(centres, shares, strict=True)
        ]
        lines.append((swatch, _line(swatch, centres, shares, hover)))
    return figure(
        _lettered(lines),
        HEIGHT,
        xaxis=axis("Score"),
        yaxis=axis("Share of the group", tickformat=".0%", rangemode="tozero"),
        shapes=[upright(threshold)],
        **_threshold_caption(threshold),
    )


def roc(curves: ScoreCurves, groups: list[tuple[int, Swatch]], table: GroupTable) -> Figure:
    """Returns each group's ROC curve, with its letter where the threshold puts it."""
    lines = []
    points = []
    for index, swatch in groups:
        false_rates, true_rates = (rates.tolist() for rates in curves.roc[index])
        if not false_rates:
            continue
        hover = [
            f"{percent(true_rate)} true positives at {percent(false_rate)} false"
            for false_rate, true_rate in zip(false_rates, true_rates, strict=True)
        ]
        lines.append(_line(swatch, false_rates, true_rates, hover))
        fields = table.rows[index].fields
        points.append(_letter(swatch, fields["fpr"], fields["tpr"]))
    rate: dict[str, Any] = {"tickformat": ".0%", "range": [-0.02, 1.02]}
    return figure(
        [*lines, *points],
        HEIGHT,
        margin={"t": 20, "r": 16},
        xaxis=axis("False positive rate", **rate),
        yaxis=axis("True positive rate", **rate),
        shapes=[DIAGONAL],
    )


def calibration(
    curves: ScoreCurves,
    groups: list[tuple[int, Swatch]],
    threshold: float,
    *,
    probabilities: bool,
    least: int,
) -> Figure:
    """Returns the share of each group that was truly positive, at each score.

    Args:
        curves: The scores and outcomes of every group.
        groups: Those to draw, from `drawn_groups`.
        threshold: The score from which a decision is positive.
        probabilities: Whether the scores are chances, so that the diagonal is perfect calibration.
        least: The fewest people for whom a point is drawn.
    """
    guides = [upright(threshold)]
    if probabilities:
        guides.append(DIAGONAL)
    lines = []
    for index, swatch in groups:
        outcomes = curves.outcomes[index]
        enough = (outcomes.count >= least) & (outcomes.weight > 0)
        scores = curves.mean_scores[index][enough].tolist()
        rates = outcomes.mean[enough].tolist()
        hover = [
            f"{percent(rate)} of {count:,.0f} scoring about {rounded(score)} were positive"
            for score, rate, count in zip(scores, rates, outcomes.count[enough], strict=True)
        ]
        lines.append((swatch, _line(swatch, scores, rates, hover)))
    return figure(
        _lettered(lines),
        HEIGHT,
        xaxis=axis("Score"),
        yaxis=axis("Share truly positive", tickformat=".0%", range=[-0.02, 1.02]),
        shapes=guides,
        **_threshold_caption(threshold),
    )
