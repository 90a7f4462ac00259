"""The axes of the charts of an experiment's trials."""

import math
from typing import Any

from evenhand_dashboard.figures.model_marks import BETTER
from evenhand_dashboard.figures.theme import axis, padded_range, text
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.kinds.classification.experiments.measures import FRACTION, TIMES
from evenhand_warehouse.kinds.classification.experiments.trials import PARAMETER, value_of
from evenhand_warehouse.measures.declaration import Measure

Row = dict[str, Any]

MAX_TICK_GAPS = 7  # so many fit along a pane
MAX_TICKED_SETTINGS = 5
MAX_LINEAR_RATIO = 20  # settings or times that differ by more get a log scale


def is_setting(measure: Measure) -> bool:
    """Returns whether the experiment set it, as against measured it."""
    return measure == FRACTION or measure.name.startswith(PARAMETER)


def trial_axis(measure: Measure, rows: list[Row]) -> dict[str, Any]:
    """Returns an axis with room for these rows' values of a measure."""
    means = []
    extremes = []
    for row in rows:
        mean = value_of(row, measure)
        if mean is not None:
            spread = row.get(f"{measure.name}_sd") or 0
            means.append(mean)
            extremes += [mean - spread, mean + spread]
    values = sorted(set(means))
    low = min(values, default=0)
    high = max(values, default=0)
    settings = {**ticks_of(measure, low, high, plain_format=",.4~r"), "nticks": 6, "automargin": False}

    may_be_logarithmic = is_setting(measure) or measure in TIMES
    if may_be_logarithmic and low > 0 and high > low * MAX_LINEAR_RATIO:
        return _log_axis(measure, values, settings)
    if is_setting(measure) and len(values) <= MAX_TICKED_SETTINGS:
        settings["tickvals"] = _spaced_ticks(values, places=values)
    title = text(title_of(measure)) + BETTER[measure.harm]
    return axis(title, range=padded_range(extremes, 0.08), **settings)


def _log_axis(measure: Measure, values: list[float], settings: dict[str, Any]) -> dict[str, Any]:
    logs = [math.log10(value) for value in values]
    ticks: dict[str, Any]
    if is_setting(measure):
        ticks = {"tickvals": _spaced_ticks(values, places=logs)}
    elif logs[-1] - logs[0] < 2:
        ticks = {"dtick": "D2"}  # at 1, 2 and 5
    else:
        ticks = {"dtick": 1}
    return axis(
        f"{text(measure.title)} (log scale)", type="log", range=padded_range(logs, 0.1), **settings | ticks
    )


def _spaced_ticks(values: list[float], *, places: list[float]) -> list[float]:
    """Returns both ends, and the values between whose labels have room, at their rising `places`."""
    kept = []
    previous = -math.inf
    for value, place in zip(values, places, strict=True):
        room = min(place - previous, places[-1] - place)
        if value == values[-1] or room >= (places[-1] - places[0]) / MAX_TICK_GAPS:
            kept.append(value)
            previous = place
    return kept
