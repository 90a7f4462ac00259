"""An experiment's trials: a row of panes for each data set, each mark a mean with its standard deviation."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures import model_marks
from evenhand_dashboard.figures.model_marks import colour_of
from evenhand_dashboard.figures.palette import translucent
from evenhand_dashboard.figures.theme import Figure, Trace, axis_suffix, caption, figure, text
from evenhand_dashboard.kinds.classification.figures.trial_axes import Row, is_setting, trial_axis
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.comparison import flags_in, frontier
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION
from evenhand_warehouse.kinds.classification.experiments.trials import PARAMETER, TrialSummary, value_of
from evenhand_warehouse.measures.declaration import Measure

TITLE_HEIGHT = 26
PLOT_HEIGHT = 230
AXIS_HEIGHT = 48
PANE_HEIGHT = TITLE_HEIGHT + PLOT_HEIGHT + AXIS_HEIGHT
SPLIT_WORDS = {"train": "training rows", "test": "test rows"}
CORNER = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}


@dataclass(frozen=True)
class Pane:
    split: str
    x: Measure
    y: Measure


def selection(summary: TrialSummary, quality: Measure, fairness: Measure) -> Figure:
    """Draws quality and time against fairness, to choose a model by. It is FairnessEval's figure 3."""
    panes = [
        Pane("train", fairness, quality),
        Pane("test", fairness, quality),
        Pane("test", fairness, FIT_SECONDS),
    ]
    return _chart(summary, panes)


def validation(
    summary: TrialSummary, quality: Measure, fairness: Measure, model: str | None = None
) -> Figure:
    """Draws how one model, or each, changes with the training fraction. It is FairnessEval's figure 4."""
    panes = [Pane("test", FRACTION, measure) for measure in (FIT_SECONDS, quality, fairness)]
    return _chart(summary, panes, model)


def any_two(summary: TrialSummary, x: Measure, y: Measure) -> Figure:
    """Draws one measure or setting against another, on the training rows and on the test rows."""
    return _chart(summary, [Pane(split, x, y) for split in SPLIT_WORDS])


def _chart(summary: TrialSummary, panes: Sequence[Pane], only_model: str | None = None) -> Figure:
    models = summary.distinct("model")
    datasets = summary.distinct("dataset")
    if only_model is not None:
        summary = summary.of_model(only_model, "The chart")
    traces: list[Trace] = []
    axes = {}
    titles = []
    for down, dataset in enumerate(datasets):
        y_domain = _y_domain(down, len(datasets))
        filled = [(pane, _points(summary, dataset, pane)) for pane in panes]
        for across, (pane, rows) in enumerate(filled):
            suffix = axis_suffix(down * len(panes) + across)
            x_domain = _x_domain(across, len(panes))
            x_axis, y_axis = _axes(pane, filled)
            axes[f"xaxis{suffix}"] = x_axis | {"domain": x_domain, "anchor": f"y{suffix}"}
            axes[f"yaxis{suffix}"] = y_axis | {"domain": y_domain, "anchor": f"x{suffix}"}

            words = SPLIT_WORDS[pane.split]
            if not rows:
                words += ": nothing to show"
            title = words.capitalize()
            if len(datasets) > 1:
                title = f"<b>{text(dataset, 20)}</b>, {words}"
            titles.append(caption(title, x_domain[0], y_domain[1], **CORNER))

            for trace in _traces(pane, rows, models):
                traces.append(trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"})

    keys = model_marks.keys(models, traces)
    if not keys:
        raise EvenhandError(
            f"No trial has both {panes[0].x.words} and {panes[0].y.words}. Choose other axes."
        )
    return figure(
        [*traces, *keys],
        max(len(datasets) * PANE_HEIGHT, model_marks.legend_height(models)),
        margin={"l": 56, "b": AXIS_HEIGHT},
        showlegend=True,
        legend=model_marks.LEGEND,
        annotations=titles,
        **axes,
    )


def _x_domain(across: int, columns: int) -> list[float]:
    gap = 0.16 / columns + 0.04
    step = (1 + gap) / columns
    return [across * step, min(1, (across + 1) * step - gap)]


def _y_domain(down: int, rows: int) -> list[float]:
    height = rows * PANE_HEIGHT - AXIS_HEIGHT  # the last axis is in the margin
    top = 1 - (down * PANE_HEIGHT + TITLE_HEIGHT) / height
    return [max(0, top - PLOT_HEIGHT / height), top]


def _axes(pane: Pane, filled: list[tuple[Pane, list[Row]]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns a pane's axes. Panes share a measure's scale, so that train can be read against test."""
    x_rows = []
    y_rows = []
    for other, rows in filled:
        if other.x == pane.x:
            x_rows += rows
        if other.y == pane.y:
            y_rows += rows
    return trial_axis(pane.x, x_rows), trial_axis(pane.y, y_rows)


def _points(summary: TrialSummary, dataset: str, pane: Pane) -> list[Row]:
    """Returns the rows that a pane draws: those at the largest fraction, unless that is on an axis."""
    largest = max(summary.distinct("fraction"))
    rows = []
    for row in summary.rows:
        if row["dataset"] != dataset or row["split"] != pane.split:
            continue
        if row["fraction"] != largest and FRACTION not in (pane.x, pane.y):
            continue
        if value_of(row, pane.x) is not None and value_of(row, pane.y) is not None:
            rows.append(row)
    return rows


def _traces(pane: Pane, rows: list[Row], models: list[str]) -> list[Trace]:
    """Returns a pane's marks, joined along any setting that is on an axis, or else along the frontier."""
    unbeaten = _frontier(pane, rows)
    settings = [measure for measure in (pane.x, pane.y) if is_setting(measure)]
    traces = []
    if settings:
        for sweep in _sweeps(rows, settings[0]):
            model = sweep[0]["model"]
            style = {"color": colour_of(models.index(model)), "width": 1.5}
            line = _line(pane, sweep, along=settings[0], style=style)
            if all(row["model"] == model for row in sweep):
                line["meta"] = {"chosen": model}
            traces.append(line)
    else:
        traces.append(_line(pane, unbeaten, along=pane.x, style=model_marks.FRONTIER))
    marks = [_mark(pane, row, models=models, unbeaten=row in unbeaten) for row in rows]
    return [*traces, *marks]


def _frontier(pane: Pane, rows: list[Row]) -> list[Row]:
    if pane.x == pane.y or not (pane.x.harm and pane.y.harm):
        return []
    unbeaten = frontier({row["model"]: row for row in rows}, (pane.x, pane.y))
    return [row for row in rows if unbeaten[row["model"]]]


def _sweeps(rows: list[Row], setting: Measure) -> list[list[Row]]:
    """Returns each set of rows that differ only in this setting."""
    sweeps: dict[str, list[Row]] = {}
    for row in rows:
        if setting == FRACTION:
            in_common = row["model"]
        else:
            other_parameters = json.loads(row["parameters"]) | {setting.name.removeprefix(PARAMETER): None}
            in_common = f"{row['method']} {other_parameters} {row['fraction']}"
        sweeps.setdefault(in_common, []).append(row)
    return list(sweeps.values())


def _line(pane: Pane, rows: list[Row], *, along: Measure, style: dict[str, Any]) -> Trace:
    in_order = sorted(rows, key=lambda row: value_of(row, along) or 0)
    return model_marks.line([(value_of(row, pane.x), value_of(row, pane.y)) for row in in_order], style)


def _mark(pane: Pane, row: Row, *, models: list[str], unbeaten: bool) -> Trace:
    x = value_of(row, pane.x)
    y = value_of(row, pane.y)
    trace = model_marks.mark(row["model"], x, y, order=models, unbeaten=unbeaten, one_class=row["one_class"])
    hover = [f"<b>{text(row['model'], 60)}</b>"]
    for side, measure in (("y", pane.y), ("x", pane.x)):
        shown = measure.show_with_spread(row | {measure.name: value_of(row, measure)})
        hover.append(f"{text(measure.title)}: {shown}")
        if spread := row.get(f"{measure.name}_sd"):
            colour = translucent(trace["marker"]["color"], 0.6)
            trace[f"error_{side}"] = {"array": [spread], "color": colour, "thickness": 1.2, "width": 0}
    hover += [f"Trials: {TrialSummary.counted(row)}", *flags_in(row)]
    trace["hovertext"] = ["<br>".join(hover)]
    return trace
