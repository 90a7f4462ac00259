"""Every model on one measure against another, with the frontier joined."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from evenhand_dashboard.figures import model_marks
from evenhand_dashboard.figures.theme import GREY, INK, Figure, axis, caption, figure, padded_range, text
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.gate.rule_words import rule_in_words
from evenhand_warehouse.groups.comparison import Comparison, flags_in
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.declaration import Measure

Summary = dict[str, Any]


def trade_off(
    compared: Comparison, quality: Measure, fairness: Measure, rules: Sequence[Rule] = ()
) -> Figure:
    """Returns a mark for each model that has both measures.

    Args:
        compared: The models.
        quality: The measure on the Y axis.
        fairness: The measure on the X axis.
        rules: The limit of any that is on an axis is drawn.
    """
    order = list(compared.summaries)
    on_frontier = compared.frontier(quality, fairness)
    marks = []
    frontier_points = []
    drawn = []
    for model, summary in compared.summaries.items():
        x = summary[fairness.name]
        y = summary[quality.name]
        if x is None or y is None:
            continue
        mark = model_marks.mark(
            model,
            x,
            y,
            order=order,
            unbeaten=bool(on_frontier[model]),
            one_class=bool(summary.get("one_class")),
        )
        mark["error_x"] = _error_bar(fairness, summary)
        mark["error_y"] = _error_bar(quality, summary)
        mark["hovertext"] = [_hover(model, summary, [quality, fairness])]
        marks.append(mark)
        drawn.append(summary)
        if on_frontier[model]:
            frontier_points.append((x, y))
    model_marks.fan_out(marks)
    frontier = model_marks.line(sorted(frontier_points), model_marks.FRONTIER)
    return figure(
        [frontier, *marks, *model_marks.keys(order, marks)],
        max(400, model_marks.legend_height(order)),
        margin={"t": 10},
        showlegend=True,
        legend=model_marks.LEGEND,
        xaxis=_axis(fairness, drawn, rules),
        yaxis=_axis(quality, drawn, rules),
        **_rule_lines(rules, x=fairness, y=quality),
    )


def _rule_lines(rules: Sequence[Rule], *, x: Measure, y: Measure) -> dict[str, Any]:
    shapes = []
    captions = []
    line = {"type": "line", "line": {"color": INK, "dash": "dash", "width": 1}}
    for rule in rules:
        limit = rule.limit
        words = text(rule_in_words(rule))
        if rule.measure == x:
            shapes.append(line | {"x0": limit, "x1": limit, "y0": 0, "y1": 1, "yref": "paper"})
            captions.append(caption(words, limit, 1, yref="paper", xanchor="left", yanchor="top"))
        elif rule.measure == y:
            shapes.append(line | {"y0": limit, "y1": limit, "x0": 0, "x1": 1, "xref": "paper"})
            captions.append(caption(words, 1, limit, xref="paper", xanchor="right", yanchor="bottom"))
    return {"shapes": shapes, "annotations": captions}


def _hover(model: str, summary: Summary, measures: Iterable[Measure]) -> str:
    figures = [f"{measure.title}: {measure.show_with_limits(summary)}" for measure in measures]
    return "<br>".join([f"<b>{text(model, 60)}</b>", *figures, *flags_in(summary)])


def limits_of(measure: Measure, summary: Summary) -> list[float]:
    """Returns the ends of a value's interval. The value itself stands for an end that is not known."""
    limits = []
    for end in ("low", "high"):
        limit = summary.get(f"{measure.name}_{end}")
        if limit is None:
            limit = summary[measure.name]
        limits.append(limit)
    return limits


def _error_bar(measure: Measure, summary: Summary) -> dict[str, Any]:
    value = summary[measure.name]
    low, high = limits_of(measure, summary)
    return {"array": [high - value], "arrayminus": [value - low], "color": GREY, "thickness": 1.2, "width": 0}


def range_of(measure: Measure, summaries: Iterable[Summary], rules: Sequence[Rule]) -> list[float]:
    """Returns the ends of an axis with room for every interval, and for any rule's limit."""
    values = [rule.limit for rule in rules if rule.measure == measure]
    for summary in summaries:
        values += limits_of(measure, summary)
    return padded_range([value for value in values if math.isfinite(value)], 0.08)


def _axis(measure: Measure, summaries: list[Summary], rules: Sequence[Rule]) -> dict[str, Any]:
    low, high = range_of(measure, summaries, rules)
    title = title_of(measure) + model_marks.BETTER[measure.harm]
    return axis(title, range=[low, high], exponentformat="e", **ticks_of(measure, low, high))
