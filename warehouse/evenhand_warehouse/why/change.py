"""Whether a gap among those alike differs from the gap as a whole by more than chance."""

import math

import numpy as np
from scipy import special

from evenhand_warehouse.groups.clusters import clusters_of
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.groups.within import LikeWithLike, Stratified
from evenhand_warehouse.statistics.covariances import NOISE, Entries
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.why.gap import Gap

MAX_FOLDS = 100


def p_of_independent_rows(gap: Gap, alike: LikeWithLike) -> float:
    """Returns the p of the gap's change.

    A gap goes with an attribute only if that bears on the outcome, and the two sides differ in it. Either
    could be chance, so this is the larger of two p-values (MacKinnon and others, 2002).
    """
    left = float(alike.compared.contrast.difference.value[0])
    variance = max(
        _variance_if_it_has_no_bearing(gap, alike.strata),
        _variance_if_the_sides_are_alike_in_it(gap, alike.strata, left),
    )
    if variance <= 0:  # there is one stratum, so the gap has not changed
        return 1.0
    change = left - gap.difference[0]
    return float(2 * special.ndtr(-abs(change) / math.sqrt(variance)))


def _variance_if_it_has_no_bearing(gap: Gap, strata: Strata) -> float:
    """Returns the variance of the change, which is then between two averages of the same values.

    Without survey weights it is the difference of the two gaps' variances (Hausman, 1978).
    """
    variance = 0.0
    for whole, by_stratum in zip(gap.sides, (strata.own, strata.other), strict=True):
        shares_of_the_side = by_stratum.weight / whole.weight
        among_those_alike = (strata.shares**2 / by_stratum.effective).sum()
        as_a_whole = 1 / whole.effective
        in_common = (strata.shares * shares_of_the_side / by_stratum.effective).sum()
        variance += float(np.nan_to_num(whole.variance) * (among_those_alike + as_a_whole - 2 * in_common))
    return variance


def _variance_if_the_sides_are_alike_in_it(gap: Gap, strata: Strata, left: float) -> float:
    """Returns the variance of the change, if only chance put more of one side in the better strata."""
    totals_without_the_gap = strata.own.total - left * strata.own.weight + strata.other.total
    levels = totals_without_the_gap / (strata.own.weight + strata.other.weight)
    between_strata = strata.averaged((levels - strata.averaged(levels)[0]) ** 2)[0]
    own, other = gap.sides
    return float(between_strata * (1 / own.effective + 1 / other.effective))


def p_of_dependent_rows(gap: Gap, stratified: Stratified) -> float:
    """Returns the same where rows hang together: the larger p of a jackknife over units and one over pools.

    Both gaps are worked out again each time, so the spread holds the chance in who is in which stratum, and
    that in how each stratum fares.
    """
    summand = Summand.of(gap.measure, stratified.cells.weight)
    clusters = clusters_of(stratified.cells, [summand])[summand]
    clusterings = []
    if gap.outcomes.pool:
        clusterings.append(clusters.pools)
    if clusters.units:
        clusterings.append(clusters.units)

    side = np.full(len(stratified.group), -1)
    side[stratified.group == gap.row] = 0
    side[stratified.group == gap.reference_row] = 1
    return max(_jackknife_p(entries, side=side, stratum=stratified.stratum) for entries in clusterings)


def _jackknife_p(entries: Entries, *, side: Integers, stratum: Integers) -> float:
    """Leaves out a fold of clusters at a time: the delete-a-group jackknife (Kott, 2001).

    Args:
        entries: Each cluster's totals in each cell.
        side: For each cell, 0 if it is of the group, 1 if it is of the reference, and else -1.
        stratum: The number of each cell's stratum.
    """
    counts = side[entries.cell] >= 0
    cell = entries.cell[counts]
    clusters, cluster = np.unique(entries.cluster[counts], return_inverse=True)
    folds = min(len(clusters), MAX_FOLDS)
    # Clusters are numbered as a file has them, and that may be sorted by the very attribute.
    fold = np.random.default_rng(0).permutation(len(clusters))[cluster] % folds
    shape = (folds, 2, int(stratum.max()) + 1)
    place = np.ravel_multi_index((fold, side[cell], stratum[cell]), shape)
    observed = np.bincount(place, entries.observed[counts], math.prod(shape)).reshape(shape)
    expected = np.bincount(place, entries.expected[counts], math.prod(shape)).reshape(shape)

    all_observed = observed.sum(axis=0)
    all_expected = expected.sum(axis=0)
    changes = np.zeros(folds)
    for left_out in range(folds):
        expected_of_the_rest = all_expected - expected[left_out]
        expected_of_the_rest[expected_of_the_rest < NOISE * all_expected] = 0
        changes[left_out] = _change(all_observed - observed[left_out], expected_of_the_rest)
    variance = (folds - 1) * changes.var()

    weights = expected.sum(axis=2)
    effective_folds = weights.sum(axis=0) ** 2 / (weights**2).sum(axis=0)  # Kish's, on each side
    freedom = effective_folds.min() - 1
    if not variance > 0 or freedom < NOISE:  # it rests on one cluster, or nothing has changed
        return 1.0
    t = abs(_change(all_observed, all_expected)) / math.sqrt(variance)
    return float(2 * special.stdtr(freedom, -t))


def _change(observed: Floats, expected: Floats) -> float:
    """Returns the gap with Mantel and Haenszel's weights less that as a whole. Arrays are sides × strata."""
    own, other = divide(observed.sum(axis=1), expected.sum(axis=1))
    matched = (expected > 0).all(axis=0)
    own_values, other_values = observed[:, matched] / expected[:, matched]
    weights = expected[:, matched].prod(axis=0) / expected[:, matched].sum(axis=0)
    among_those_alike = divide(weights @ (own_values - other_values), weights.sum())
    return float(among_those_alike - (own - other))
