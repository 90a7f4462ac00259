"""Every model on one measure against another, with the frontier joined."""

from collections.abc import Iterable, Sequence
from typing import Any

from evenhand_dashboard.figures import model_marks
from evenhand_dashboard.figures.theme import GREY, Figure, axis, figure, padded_range, text
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.groups.comparison import Comparison, flags_in
from evenhand_warehouse.measures.declaration import Measure

Summary = dict[str, Any]


def trade_off(compared: Comparison, quality: Measure, fairness: Measure, order: Sequence[str] = ()) -> Figure:
    """Returns a mark for each model that has both measures.

    Args:
        compared: The models.
        quality: The measure on the Y axis.
        fairness: The measure on the X axis.
        order: Numbers the models, where other charts beside this one have more of them.
    """
    if not order:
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
            order.index(model),
            x,
            y,
            unbeaten=bool(on_frontier[model]),
            one_class=bool(summary.get("one_class")),
        )
        mark["error_x"] = _error_bar(fairness, summary)
        mark["error_y"] = _error_bar(quality, summary)
        mark["customdata"] = [{"open": {"model": model, **compared.what_ifs[model]}}]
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
        xaxis=_axis(fairness, drawn),
        yaxis=_axis(quality, drawn),
    )


def _hover(model: str, summary: Summary, measures: Iterable[Measure]) -> str:
    figures = [f"{measure.title}: {measure.show_with_limits(summary)}" for measure in measures]
    return "<br>".join([f"<b>{text(model, 60)}</b>", *figures, *flags_in(summary)])


def _limits(measure: Measure, summary: Summary) -> list[float]:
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
    low, high = _limits(measure, summary)
    return {"array": [high - value], "arrayminus": [value - low], "color": GREY, "thickness": 1.2, "width": 0}


def _axis(measure: Measure, summaries: list[Summary]) -> dict[str, Any]:
    limits = []
    for summary in summaries:
        limits += _limits(measure, summary)
    low, high = padded_range(limits, 0.08)
    title = title_of(measure) + model_marks.BETTER[measure.harm]
    return axis(title, range=[low, high], exponentformat="e", **ticks_of(measure, low, high))
