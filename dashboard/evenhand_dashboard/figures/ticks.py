"""How an axis writes a measure's values."""

import math
from typing import Any

from evenhand_warehouse.measures.declaration import Measure

MAX_TICKS = 6


def title_of(measure: Measure) -> str:
    return f"{measure.title}, in points" if measure.points else measure.title


def ticks_of(measure: Measure, low: float, high: float, *, plain_format: str = "") -> dict[str, Any]:
    """An axis's settings, for values from `low` to `high`."""
    if not measure.points:
        return {"tickformat": ".2~%" if measure.percentage else plain_format}
    # Plotly can multiply by 100 only by adding a per cent sign, so these ticks are written out.
    least_step = 100 * (high - low) / (MAX_TICKS - 1) or 1
    magnitude = 10 ** math.floor(math.log10(least_step))
    step = next(magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor >= least_step)
    points = [n * step for n in range(math.floor(100 * low / step), math.ceil(100 * high / step) + 1)]
    return {
        "tickvals": [point / 100 for point in points],
        "ticktext": [f"{point:g}".replace("-", "−") for point in points],
    }
