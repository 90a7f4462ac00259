"""An experiment's trials: a row of panes for each data set, each mark a mean with its standard deviation."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures import model_marks
from evenhand_dashboard.figures.model_marks import BETTER, colour_of
from evenhand_dashboard.figures.palette import translucent
from evenhand_dashboard.figures.theme import Figure, Trace, axis, caption, figure, text
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.comparison import flags_in, frontier
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION, TIMES
from evenhand_warehouse.kinds.classification.experiments.trials import PARAMETER, TrialSummary, value_of
from evenhand_warehouse.measures.declaration import Measure

PLOT, ABOVE, BELOW = 230, 26, 48  # a pane's height, and the room for its title and its axis
TICK_GAPS = 7  # so many fit along a pane
SPLIT_WORDS = {"train": "training rows", "test": "test rows"}
CORNER = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
Row = dict[str, Any]


@dataclass(frozen=True)
class Pane:
    split: str
    x: Measure
    y: Measure


def selection(summary: TrialSummary, quality: Measure, fairness: Measure) -> Figure:
    """FairnessEval's figure 3."""
    panes = [
        Pane("train", fairness, quality),
        Pane("test", fairness, quality),
        Pane("test", fairness, FIT_SECONDS),
    ]
    return _chart(summary, panes)


def validation(
    summary: TrialSummary, quality: Measure, fairness: Measure, model: str | None = None
) -> Figure:
    """FairnessEval's figure 4."""
    return _chart(summary, [Pane("test", FRACTION, y) for y in (FIT_SECONDS, quality, fairness)], model)


def any_two(summary: TrialSummary, x: Measure, y: Measure) -> Figure:
    return _chart(summary, [Pane(split, x, y) for split in SPLIT_WORDS])


def _chart(summary: TrialSummary, panes: Sequence[Pane], only: str | None = None) -> Figure:
    models, datasets = summary.distinct("model"), summary.distinct("dataset")
    shown = summary if only is None else summary.of_model(only, "The chart")
    traces: list[Trace] = []
    layout: dict[str, Any] = {"annotations": []}
    for down, dataset in enumerate(datasets):
        placed = [(pane, _points(shown, dataset, pane)) for pane in panes]
        for across, (pane, rows) in enumerate(placed):
            suffix = str(down * len(panes) + across + 1) * bool(down or across)
            domains = _domains(across, len(panes), down, len(datasets))
            for side, other in ("xy", "yx"):
                measure = getattr(pane, side)
                # Panes that share a dimension share its scale, so that train can be read against test.
                alike = [row for each, some in placed if getattr(each, side) == measure for row in some]
                layout[f"{side}axis{suffix}"] = _axis(measure, alike) | {
                    "domain": domains[side],
                    "anchor": other + suffix,
                }
            words = SPLIT_WORDS[pane.split] + ("" if rows else ": nothing to show")
            title = f"<b>{text(dataset, 20)}</b>, {words}" if len(datasets) > 1 else words.capitalize()
            layout["annotations"].append(caption(title, domains["x"][0], domains["y"][1], **CORNER))
            best = _frontier(pane, rows)
            own = [
                *_lines(pane, rows, models, best),
                *(_mark(pane, row, models, row in best) for row in rows),
            ]
            traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in own]
    if not (keys := model_marks.keys(models, traces)):
        raise EvenhandError(
            f"No trial has both {panes[0].x.words} and {panes[0].y.words}. Choose other axes."
        )
    margin, height = (
        {"l": 56, "b": BELOW},
        max(len(datasets) * (ABOVE + PLOT + BELOW), model_marks.legend_height(models)),
    )
    return figure(
        [*traces, *keys], height, margin=margin, showlegend=True, legend=model_marks.LEGEND, **layout
    )


def _domains(across: int, columns: int, down: int, rows: int) -> dict[str, list[float]]:
    gap, height = 0.16 / columns + 0.04, rows * (ABOVE + PLOT + BELOW) - BELOW
    step, top = (1 + gap) / columns, 1 - (down * (ABOVE + PLOT + BELOW) + ABOVE) / height
    return {"x": [across * step, min(1, (across + 1) * step - gap)], "y": [max(0, top - PLOT / height), top]}


def _points(summary: TrialSummary, dataset: str, pane: Pane) -> list[Row]:
    """At the largest fraction, unless the fraction is on an axis."""
    largest = max(summary.distinct("fraction"))
    return [
        row
        for row in summary.rows
        if (row["dataset"], row["split"]) == (dataset, pane.split)
        and (FRACTION in (pane.x, pane.y) or row["fraction"] == largest)
        and None not in (value_of(row, pane.x), value_of(row, pane.y))
    ]


def _frontier(pane: Pane, rows: list[Row]) -> list[Row]:
    if pane.x == pane.y or not (pane.x.harm and pane.y.harm):
        return []
    unbeaten = frontier({row["model"]: row for row in rows}, (pane.x, pane.y))
    return [row for row in rows if unbeaten[row["model"]]]


def _is_setting(measure: Measure) -> bool:
    return measure == FRACTION or measure.name.startswith(PARAMETER)


def _lines(pane: Pane, rows: list[Row], models: list[str], best: list[Row]) -> list[Trace]:
    """The frontier, or each run of marks that differ only in the setting on an axis."""

    def line(members: list[Row], along: Measure, style: dict[str, Any]) -> Trace:
        members = sorted(members, key=lambda row: value_of(row, along) or 0)
        return model_marks.line([(value_of(row, pane.x), value_of(row, pane.y)) for row in members], style)

    setting = next(filter(_is_setting, (pane.x, pane.y)), None)
    if setting is None:
        return [line(best, pane.x, model_marks.FRONTIER)]
    runs: dict[str, list[Row]] = {}
    for row in rows:
        others = json.loads(row["parameters"]) | {setting.name.removeprefix(PARAMETER): None}
        alike = row["model"] if setting == FRACTION else f"{row['method']} {others} {row['fraction']}"
        runs.setdefault(alike, []).append(row)
    return [
        line(run, setting, {"color": colour_of(models.index(run[0]["model"])), "width": 1.5})
        for run in runs.values()
    ]


def _mark(pane: Pane, row: Row, models: list[str], unbeaten: bool) -> Trace:
    number, said = models.index(row["model"]), [f"<b>{text(row['model'], 60)}</b>"]
    trace = model_marks.mark(
        number, value_of(row, pane.x), value_of(row, pane.y), unbeaten=unbeaten, one_class=row["one_class"]
    )
    for side, measure in (("y", pane.y), ("x", pane.x)):
        said.append(
            f"{text(measure.title)}: {measure.show_with_spread(row | {measure.name: trace[side][0]})}"
        )
        if spread := row.get(f"{measure.name}_sd"):
            colour = translucent(colour_of(number), 0.6)
            trace[f"error_{side}"] = {"array": [spread], "color": colour, "thickness": 1.2, "width": 0}
    said += [f"Trials: {TrialSummary.counted(row)}", *flags_in(row)]
    return trace | {
        "customdata": [{"open": {"model": row["model"]}, "audit": row["audit"]}],
        "hovertext": ["<br>".join(said)],
    }


def _spaced(values: list[float], places: list[float]) -> list[float]:
    """Both ends, and those between whose labels have room, at their rising `places` on the axis."""
    kept, last = [], -math.inf
    for value, place in zip(values, places, strict=True):
        room = min(place - last, places[-1] - place)
        if value == values[-1] or room >= (places[-1] - places[0]) / TICK_GAPS:
            kept.append(value)
            last = place
    return kept


def _axis(measure: Measure, rows: list[Row]) -> dict[str, Any]:
    values = sorted({value for row in rows if (value := value_of(row, measure)) is not None})
    settings: dict[str, Any] = {
        **ticks_of(measure, min(values, default=0), max(values, default=0), plain_format=",.4~r"),
        "nticks": 6,
        "automargin": False,
    }
    setting = _is_setting(measure)
    if setting and len(values) <= 5:
        settings["tickvals"] = _spaced(values, values)
    title = text(title_of(measure)) + BETTER[measure.harm]
    if (setting or measure in TIMES) and values and 0 < values[0] * 20 < values[-1]:
        ends = [math.log10(values[0]), math.log10(values[-1])]
        room = (ends[1] - ends[0]) * 0.1
        if setting:
            settings["tickvals"] = _spaced(values, [math.log10(value) for value in values])
        else:
            settings["dtick"] = "D2" if ends[1] - ends[0] < 2 else 1
        return axis(
            f"{text(measure.title)} (log scale)",
            type="log",
            range=[ends[0] - room, ends[1] + room],
            **settings,
        )
    reach = [
        (value_of(row, measure) or 0) + sign * (row.get(f"{measure.name}_sd") or 0)
        for row in rows
        for sign in (-1, 1)
    ] or [0, 1]
    room = (max(reach) - min(reach)) * 0.08 or 0.05
    return axis(title, range=[min(reach) - room, max(reach) + room], **settings)
