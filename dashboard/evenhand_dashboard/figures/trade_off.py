"""Every model on one measure against another, with the frontier joined."""

from typing import Any

from evenhand_dashboard.figures.theme import ACCENT, GREY, INK, MUTED, Figure, Trace, axis, figure, key, text
from evenhand_warehouse.groups.comparison import Comparison
from evenhand_warehouse.measures.declaration import Measure

BETTER = {"low": " (higher is better)", "high": " (lower is better)", None: ""}
CORNERS = ("top right", "bottom right", "top left", "bottom left")


def trade_off(compared: Comparison, quality: Measure, fairness: Measure) -> Figure:
    frontier = compared.frontier(quality, fairness)
    models = {m: s for m, s in compared.summaries.items() if None not in (s[quality.name], s[fairness.name])}
    x, y = ([summary[measure.name] for summary in models.values()] for measure in (fairness, quality))
    joined = sorted((a, b) for model, a, b in zip(models, x, y, strict=True) if frontier[model])
    (x_bars, x_axis), (y_bars, y_axis) = (
        _along(measure, list(models.values())) for measure in (fairness, quality)
    )

    def crowding(place: int) -> int:
        """How many earlier models stand where this one's label would go."""
        width, height = (ends[1] - ends[0] for ends in (x_axis["range"], y_axis["range"]))
        return sum(
            abs(x[place] - x[n]) < width / 6 and abs(y[place] - y[n]) < height / 14 for n in range(place)
        )

    points = {
        "type": "scatter",
        "mode": "markers+text",
        "name": "models",
        "showlegend": False,
        "x": x,
        "y": y,
        "error_x": x_bars,
        "error_y": y_bars,
        "marker": {"size": 12, "color": [ACCENT if frontier[model] else MUTED for model in models]}
        | {"symbol": ["diamond" if frontier[model] else "circle" for model in models]},
        "text": [text(model, 28) for model in models],
        "textposition": [CORNERS[crowding(place) % 4] for place in range(len(models))],
        "textfont": {"size": 12, "color": INK},
        "cliponaxis": False,
        "customdata": [{"open": {"model": model}} for model in models],
        "hovertext": [
            "<br>".join(
                [
                    f"<b>{text(model, 60)}</b>",
                    *(f"{m.title}: {m.show_with_limits(s)}" for m in (quality, fairness)),
                ]
            )
            for model, s in models.items()
        ],
        "hoverinfo": "text",
    }
    line: Trace = {
        "type": "scatter",
        "mode": "lines",
        "x": [a for a, _ in joined],
        "y": [b for _, b in joined],
    }
    line |= {"line": {"color": ACCENT, "dash": "dot", "width": 1}, "hoverinfo": "skip", "showlegend": False}
    legend = [
        key("on the frontier", symbol="diamond", color=ACCENT),
        key("beaten", symbol="circle", color=MUTED),
    ]
    return figure(
        [line, points, *legend],
        400,
        margin={"t": 28, "r": 24},
        showlegend=bool(joined),
        xaxis=x_axis,
        yaxis=y_axis,
    )


def _along(measure: Measure, summaries: list[dict[str, Any]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A measure's error bars and its axis."""
    values = [summary[measure.name] for summary in summaries]
    lows, highs = (
        [
            value if summary.get(measure.name + end) is None else summary[measure.name + end]
            for summary, value in zip(summaries, values, strict=True)
        ]
        for end in ("_low", "_high")
    )
    bars = {
        "array": [high - value for high, value in zip(highs, values, strict=True)],
        "arrayminus": [value - low for low, value in zip(lows, values, strict=True)],
        "color": GREY,
        "thickness": 1.2,
        "width": 0,
    }
    least, most = min(lows, default=0), max(highs, default=1)
    room = (most - least) * 0.15 or 0.05
    tickformat = ".2~%" if measure.percentage else ""
    return bars, axis(
        measure.title + BETTER[measure.harm], range=[least - room / 2, most + room], tickformat=tickformat
    )
