"""Every model on one measure against another, with the frontier joined."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures import model_marks
from evenhand_dashboard.figures.theme import GREY, Figure, axis, figure, text
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.groups.comparison import Comparison, flags_in
from evenhand_warehouse.measures.declaration import Measure


def trade_off(compared: Comparison, quality: Measure, fairness: Measure, order: Sequence[str] = ()) -> Figure:
    """`order` numbers the models, where other charts beside this one have more of them."""
    order = order or list(compared.summaries)
    frontier = compared.frontier(quality, fairness)
    models = {m: s for m, s in compared.summaries.items() if None not in (s[quality.name], s[fairness.name])}
    points = {model: (summary[fairness.name], summary[quality.name]) for model, summary in models.items()}
    marks = [
        model_marks.mark(
            order.index(model),
            *points[model],
            unbeaten=bool(frontier[model]),
            one_class=bool(summary.get("one_class")),
        )
        | {"error_x": _bars(fairness, summary), "error_y": _bars(quality, summary)}
        | {
            "customdata": [{"open": {"model": model, "threshold": compared.what_ifs[model]}}],
            "hovertext": [_hover(model, summary, quality, fairness)],
        }
        for model, summary in models.items()
    ]
    model_marks.fan_out(marks)
    joined = model_marks.line(
        sorted(points[model] for model in models if frontier[model]), model_marks.FRONTIER
    )
    return figure(
        [joined, *marks, *model_marks.keys(order, marks)],
        max(400, model_marks.legend_height(order)),
        margin={"t": 10},
        showlegend=True,
        legend=model_marks.LEGEND,
        xaxis=_axis(fairness, list(models.values())),
        yaxis=_axis(quality, list(models.values())),
    )


def _hover(model: str, summary: dict[str, Any], *measures: Measure) -> str:
    figures = (f"{measure.title}: {measure.show_with_limits(summary)}" for measure in measures)
    return "<br>".join([f"<b>{text(model, 60)}</b>", *figures, *flags_in(summary)])


def _limits(measure: Measure, summary: dict[str, Any]) -> list[float]:
    ends = (summary.get(measure.name + end) for end in ("_low", "_high"))
    return [summary[measure.name] if end is None else end for end in ends]


def _bars(measure: Measure, summary: dict[str, Any]) -> dict[str, Any]:
    value, (low, high) = summary[measure.name], _limits(measure, summary)
    return {"array": [high - value], "arrayminus": [value - low], "color": GREY, "thickness": 1.2, "width": 0}


def _axis(measure: Measure, summaries: list[dict[str, Any]]) -> dict[str, Any]:
    reach = [end for summary in summaries for end in _limits(measure, summary)] or [0, 1]
    room = (max(reach) - min(reach)) * 0.08 or 0.05
    ends = [min(reach) - room, max(reach) + room]
    title = title_of(measure) + model_marks.BETTER[measure.harm]
    return axis(title, range=ends, exponentformat="e", **ticks_of(measure, *ends))
