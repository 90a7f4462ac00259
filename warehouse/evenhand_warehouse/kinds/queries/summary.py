"""The figures of many ranked lists that belong to no one group. Most are means over the queries."""

import math
from typing import Any

import numpy as np
from scipy import special

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.reference import comparable, unidentified
from evenhand_warehouse.kinds.queries import by_query
from evenhand_warehouse.kinds.queries.measures import (
    IMPACT_RATIO,
    LOWEST_IMPACT_RATIO,
    MIN_SKEW,
    MIN_SKEW_BY_CHANCE,
    NDCG,
    NDKL,
    NDKL_BY_CHANCE,
    TOP_KEPT,
)
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats

# The means over queries that have intervals, with the least and the most that each can be.
RANGES = {
    NDKL.name: (0, math.inf),
    MIN_SKEW.name: (-math.inf, math.inf),
    NDCG.name: (0, 1),
    TOP_KEPT.name: (0, 1),
}
UNDEFINED = (math.nan, math.nan, math.nan)


def summarise(results: Places, cells: Cells) -> dict[str, Any]:
    return {
        **estimates.with_limits(GAP.name, estimates.gap(cells, results.tested, results.question.min_size)),
        **estimates.with_limits(LOWEST_IMPACT_RATIO.name, _lowest_impact_ratio(results, cells)),
        **_of_skews(by_query.skews(results, cells)),
        **_mean(NDCG.name, of_each_query(results, cells.partitions, NDCG.name)),
        **_mean(TOP_KEPT.name, of_each_query(results, cells.partitions, TOP_KEPT.name)),
    }


def _of_skews(skews: by_query.Skews) -> dict[str, Any]:
    """Returns the summary's NDKL and MinSkew, and their levels by chance."""
    ndkl_by_chance = min_skew_by_chance = math.nan
    if skews.has_rivals:
        ndkl_by_chance = float(np.nanmean(skews.ndkl_by_chance))
        min_skew_by_chance = skews.mean_min_skew_by_chance
    return {
        **_mean(NDKL.name, _skew_of_each_query(skews, NDKL.name)),
        **estimates.with_limits(NDKL_BY_CHANCE.name, ndkl_by_chance),
        **_mean(MIN_SKEW.name, _skew_of_each_query(skews, MIN_SKEW.name)),
        **estimates.with_limits(MIN_SKEW_BY_CHANCE.name, min_skew_by_chance),
    }


def ndkl_flatters(skews: by_query.Skews) -> bool:
    """Returns whether NDKL is under its level by chance, though MinSkew is clearly worse than its own."""
    figures = _of_skews(skews)
    names = (NDKL.name, NDKL_BY_CHANCE.name, f"{MIN_SKEW.name}_high", MIN_SKEW_BY_CHANCE.name)
    if any(figures[name] is None for name in names):
        return False
    ndkl, ndkl_by_chance, best_min_skew, min_skew_by_chance = (float(figures[name]) for name in names)
    return ndkl < ndkl_by_chance - by_query.NOISE and best_min_skew < min_skew_by_chance - by_query.NOISE


def _mean(name: str, values: Floats) -> dict[str, Any]:
    return estimates.with_limits(name, np.clip(_combined([(1, values)], tail=ALPHA / 2), *RANGES[name]))


def of_each_query(results: Places, partitions: tuple[Partition, ...], name: str) -> Floats:
    """Returns the values behind one of the means in `RANGES`, with NaN for a query that does not count."""
    if name == NDCG.name:
        return by_query.ndcg(results)
    if name == TOP_KEPT.name:
        models = results.run.manifest.models
        if len(models) == 1:
            return np.full(results.facts.queries, np.nan)
        return by_query.top_kept(results, Places(results.run, results.question.but(model=models[0].label)))
    return _skew_of_each_query(by_query.skews_by(results, partitions), name)


def _skew_of_each_query(skews: by_query.Skews, name: str) -> Floats:
    if not skews.has_rivals:  # 0 would claim that the lists are fair
        return np.full(len(skews.size), np.nan)
    return skews.ndkl if name == NDKL.name else skews.min_skew


def paired_change(
    before: Floats, after: Floats, *, factor: float, tail: float
) -> tuple[float, float, float] | None:
    """Returns the mean after, less `factor` times the mean before, with limits that pair the queries."""
    change = _combined([(1, after), (-factor, before)], tail=tail)
    if np.isnan(change).any():
        return None
    return change


def _combined(terms: list[tuple[float, Floats]], *, tail: float) -> tuple[float, float, float]:
    """Returns a weighted sum of means over the same queries, with Student's limits.

    Each mean leaves out its own NaNs. Where they all leave out the same queries, this is the paired interval.
    """
    value = 0.0
    pulls = np.zeros(len(terms[0][1]))
    counts_in_any = np.zeros(len(pulls), bool)
    for weight, values in terms:
        counts = ~np.isnan(values)
        if not counts.any():
            return UNDEFINED
        mean = values[counts].mean()
        value += weight * float(mean)
        pulls[counts] += weight * (values[counts] - mean) / counts.sum()
        counts_in_any |= counts
    queries = int(counts_in_any.sum())
    if queries < 2:
        return value, math.nan, math.nan
    margin = -float(special.stdtrit(queries - 1, tail)) * math.sqrt(pulls @ pulls * queries / (queries - 1))
    return value, value - margin, value + margin


def _lowest_impact_ratio(results: Places, cells: Cells) -> tuple[float, ...]:
    min_size = results.question.min_size
    compared = comparable(cells, IMPACT_RATIO, min_size)
    if compared.sum() < 2:
        return UNDEFINED
    ratios = estimates.ratios(
        estimator_of(cells, IMPACT_RATIO),
        cells.eligible(min_size),
        None,
        rivals=~unidentified(cells),
        precedence=cells.precedence,
    )
    return tuple(np.array(ratios)[:, compared].min(axis=1))
