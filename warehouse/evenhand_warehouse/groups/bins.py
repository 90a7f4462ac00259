"""Where a numeric attribute is cut. An edge belongs to the bin above it."""

import math
import re
from decimal import ROUND_CEILING, Context, Decimal
from itertools import pairwise

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.values import advice_on_stray_words, number_in, parse_number
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact

NO_BINS = "none"  # as in age=none
MAX_BINS = 100
MAX_DIGITS = 16
LABEL = re.compile(r"under (?P<under>\S+)|(?P<low>\S+) (?:to under (?P<high>\S+)|and over)")


def edges_for(run: Run, attribute: Attribute, rule: str) -> list[float]:
    """Returns the edges that a rule such as `25,45` or `q4` stands for."""
    place = option("bin", f"{attribute.name}={rule}")
    if not attribute.numeric:
        raise EvenhandError(
            f"{place}: {attribute.name} holds text. Join its values with {option('merge')}."
            f" {advice_on_stray_words()}"
        )
    if quantiles := re.fullmatch(r"[qQ]([0-9]{1,9})", rule):
        count = int(quantiles[1])
        if not 2 <= count <= MAX_BINS:
            raise EvenhandError(f"{place}: ask for q2 to q{MAX_BINS}.")
        key = ("quantiles", attribute.column, count)
        return run.remember(key, lambda: _quantile_edges(run, attribute, count))
    edges = [parse_number(edge, place) for edge in rule.split(",")]
    if edges != sorted(set(edges)) or len(edges) >= MAX_BINS:
        raise EvenhandError(f"{place}: give fewer than {MAX_BINS} edges, each above the one before.")
    return edges


def bin_labels(edges: list[float]) -> list[str]:
    if not edges:
        return ["all"]
    between = [f"{exact(low)} to under {exact(high)}" for low, high in pairwise(edges)]
    return [f"under {exact(edges[0])}", *between, f"{exact(edges[-1])} and over"]


def limits_in(label: str) -> tuple[float, float] | None:
    """Returns where a bin of that label starts and stops, or None if no bin could have it."""
    parts = LABEL.fullmatch(" ".join(label.casefold().split()))
    if not parts:
        return None
    low: float | None = -math.inf
    high: float | None = math.inf
    if parts["low"]:
        low = number_in(parts["low"])
    if upper_edge := parts["under"] or parts["high"]:
        high = number_in(upper_edge)
    if low is None or high is None:
        return None
    return low, high


def _quantile_edges(run: Run, attribute: Attribute, count: int) -> list[float]:
    sql = f"SELECT {attribute.column}::DOUBLE AS v FROM {run.scan('subjects')} WHERE v IS NOT NULL"
    values = np.sort(run.query(sql)["v"].to_numpy())
    if not len(values) or values[0] == values[-1]:
        return []
    quantiles = np.quantile(values, np.arange(1, count) / count)
    starts = np.searchsorted(values, quantiles)
    # A quantile at the minimum would leave its bin empty, so the minimum gets a bin to itself.
    past_the_minimum = np.searchsorted(values, values[0], side="right")
    starts = np.unique(np.maximum(starts, past_the_minimum))
    return [_tidy_edge(float(values[start - 1]), float(values[start])) for start in starts]


def _tidy_edge(below: float, above: float) -> float:
    """Returns a short number that cuts between two neighbouring values, so that labels are brief and true."""
    if above.is_integer():
        return above
    lowest_edge = Decimal(repr(math.nextafter(below, math.inf)))
    for digits in range(1, MAX_DIGITS + 1):
        rounded_up = float(Context(digits, ROUND_CEILING).plus(lowest_edge))
        if below < rounded_up <= above:
            return rounded_up
    return above
