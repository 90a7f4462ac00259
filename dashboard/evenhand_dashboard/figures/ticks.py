"""How an axis writes a measure's values."""

import math
from typing import Any

from evenhand_warehouse.measures.declaration import Measure

MAX_TICKS = 6


def title_of(measure: Measure) -> str:
    if measure.points:
        return f"{measure.title}, in points"
    return measure.title


def ticks_of(measure: Measure, low: float, high: float, *, plain_format: str = "") -> dict[str, Any]:
    """Returns an axis's settings for values from `low` to `high`. `plain_format` is for any but rates."""
    if measure.points:
        return _ticks_in_points(low, high)
    if measure.percentage:
        return {"tickformat": ".2~%"}
    return {"tickformat": plain_format}


def _ticks_in_points(low: float, high: float) -> dict[str, Any]:
    """Writes the ticks out, since Plotly can multiply by 100 only by adding a per cent sign."""
    min_step = 100 * (high - low) / (MAX_TICKS - 1)
    if not min_step:
        min_step = 1
    step = round_step(min_step)
    first = math.floor(100 * low / step)
    last = math.ceil(100 * high / step)
    points = [multiple * step for multiple in range(first, last + 1)]
    return {
        "tickvals": [point / 100 for point in points],
        "ticktext": [f"{point:g}".replace("-", "−") for point in points],
    }


def round_values(low: float, high: float, most: int) -> list[float]:
    """Returns at most `most` evenly spaced round numbers from `low` to `high`."""
    step = round_step((high - low) / (most - 0.01))
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [float(f"{multiple * step:.12g}") for multiple in multiples]


def tick_text(measure: Measure, value: float) -> str:
    """Returns a round value of a measure, as an axis writes it."""
    if measure.points:
        text = f"{100 * value:g}"
    elif measure.percentage:
        text = f"{100 * value:g}%"
    else:
        text = f"{value:,.10g}"
    return text.replace("-", "−")


def round_step(value: float) -> float:
    """Returns the next number that is 1, 2 or 5 times a power of ten."""
    magnitude: float = 10 ** math.floor(math.log10(value))
    for factor in (1, 2, 5):
        if magnitude * factor >= value:
            return magnitude * factor
    return magnitude * 10
