"""Whether a comparison's strata agree, or its average hides gaps that differ among them."""

from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.hypergeometric import log_factorials
from evenhand_warehouse.statistics.pairs import TwoMeans
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import NOISE, Floats, divide

MAX_NEWTON_STEPS = 30
NEWTON_TOLERANCE = 1e-7
MIN_SCORE_VARIANCE = 0.25  # under it, as among matched pairs, the strata cannot show that they differ
MIN_CHANCE = 1e-300  # which keeps a z finite


class Agreement(NamedTuple):
    p_value: Floats  # for each comparison
    departure: Floats  # for each entry of the strata: how far its gap is above the common one, as a z


class _Moments(NamedTuple):
    """The first four cumulants of each stratum's count of yeses."""

    mean: Floats
    variance: Floats
    third: Floats
    fourth: Floats


def of_rates(strata: Strata) -> Agreement:
    """Returns a score test that one odds ratio holds in all strata, conditional on each one's totals.

    It adds up each stratum's squared residual over its variance plus 1. That is close to Breslow and Day's
    test in large strata, and to Liang and Self's (1985) in tiny ones, where the former raises false alarms.
    The sum is referred to the gamma distribution that has its mean and variance.
    """
    if not len(strata.own.count):
        return Agreement(np.full(strata.comparisons, np.nan), np.zeros(0))
    yeses = np.rint(strata.own.successes)
    counts = _PossibleCounts(
        size=np.rint(strata.own.effective),
        other_size=np.rint(strata.other.effective),
        all_yeses=yeses + np.rint(strata.other.successes),
    )
    moments = _at_the_common_odds_ratio(strata, counts, yeses)
    residual = yeses - moments.mean
    weight = 1 / (moments.variance + 1)
    score = strata.add(weight * residual**2)

    mean = _mean_of_score(strata, moments, weight)
    variance = _variance_of_score(strata, moments, weight)
    informative_strata = strata.add(moments.variance > 0)
    can_tell = (variance > MIN_SCORE_VARIANCE) & (mean > 0) & (informative_strata > 1)
    scale = np.where(can_tell, divide(variance, mean), np.nan)
    shape = mean / scale
    return Agreement(p_value=special.gammaincc(shape, score / scale), departure=residual * np.sqrt(weight))


def _mean_of_score(strata: Strata, moments: _Moments, weight: Floats) -> Floats:
    """Returns the score's mean if the strata agree. Two terms allow for the odds ratio having been fitted."""
    add = strata.add
    information = add(moments.variance)  # on the log odds ratio
    weighted_variance = weight * moments.variance
    if_known = add(weighted_variance)
    taken_by_the_fit = divide(add(weighted_variance * moments.variance), information)
    weighted_skew = divide(add(weight * moments.third), information)
    skew = divide(add(moments.third), information)
    weighted_kurtosis = divide(add(weight * moments.fourth), information)
    second_order = (weighted_skew * skew - weighted_kurtosis) / 2
    return if_known - taken_by_the_fit + second_order


def _variance_of_score(strata: Strata, moments: _Moments, weight: Floats) -> Floats:
    """Returns the score's variance if the strata agree, as that of a quadratic form in fitted residuals."""
    add = strata.add
    information = add(moments.variance)
    weighted_variance = weight * moments.variance
    # Were the counts normal, it would be twice the trace of the form's matrix squared.
    trace = add(weighted_variance**2) - 2 * divide(add(weighted_variance**2 * moments.variance), information)
    trace += divide(add(weighted_variance * moments.variance), information) ** 2

    leverage = np.nan_to_num(divide(moments.variance, information[strata.comparison]))
    fitted_weight = weight * (1 - 2 * leverage) + add(weight * leverage**2)[strata.comparison]
    from_kurtosis = add(fitted_weight**2 * moments.fourth)
    from_skew = divide(add(fitted_weight * moments.third) ** 2, information)
    return 2 * trace + from_kurtosis - from_skew


def of_means(strata: Strata) -> Agreement:
    """Returns Cochran's (1954) Q test over the strata that have two or more on each side.

    Each stratum's t is first turned into the z that is as unlikely.
    """
    pair = TwoMeans.of(strata.own, strata.other)
    variance = np.max([errors.group + errors.other for errors in pair.errors], axis=0)
    freedom = np.min([errors.freedom for errors in pair.errors], axis=0)
    usable = ~np.isnan(variance) & (freedom >= 1)

    # A few values can be alike by luck, which must not make their stratum look certain.
    unit_error = 1 / strata.own.effective + 1 / strata.other.effective
    spread = np.where(usable, variance / unit_error, 0)
    typical_spread = divide(strata.add(spread), strata.add(usable))
    rounding_spread = (NOISE * (abs(pair.own) + abs(pair.other))) ** 2
    assumed_spread = np.maximum(typical_spread[strata.comparison], rounding_spread)
    variance = np.where(variance == 0, assumed_spread * unit_error, variance)
    usable &= variance > 0

    precision = np.where(usable, divide(1, variance), 0)
    common_gap = divide(strata.add(precision * pair.gap), strata.add(precision))
    t = np.where(usable, (pair.gap - common_gap[strata.comparison]) * np.sqrt(precision), 0)
    chance_beyond = special.stdtr(np.where(usable, freedom, 1), -np.abs(t))
    z = -special.ndtri(np.maximum(chance_beyond, MIN_CHANCE)) * np.sign(t)

    q = strata.add(z**2)
    usable_strata = strata.add(usable)
    freedom_of_q = np.where(usable_strata > 1, usable_strata - 1, np.nan)
    return Agreement(p_value=special.chdtrc(freedom_of_q, q), departure=z)


class _PossibleCounts:
    """Every count of yeses that the group could have in each stratum, in one flat list."""

    def __init__(self, size: Floats, other_size: Floats, all_yeses: Floats) -> None:
        self.lowest = np.maximum(0, all_yeses - other_size)
        self.highest = np.minimum(size, all_yeses)
        lengths = (self.highest - self.lowest + 1).astype(int)
        self._starts = np.cumsum(lengths) - lengths
        self._stratum = np.repeat(np.arange(len(lengths)), lengths)
        self._count = np.arange(lengths.sum()) + (self.lowest - self._starts)[self._stratum]

        # The ways to get a count go as 1 over the factorials of the four cells of its table.
        noes = size[self._stratum] - self._count
        other_yeses = all_yeses[self._stratum] - self._count
        other_noes = other_size[self._stratum] - other_yeses
        cells = np.array([self._count, noes, other_yeses, other_noes], np.int64)
        self._log_ways = -log_factorials(cells).sum(axis=0)

    def moments(self, log_odds_ratio: Floats) -> _Moments:
        """Returns those of Fisher's noncentral hypergeometric distribution, at each stratum's odds ratio."""
        log_chances = self._log_ways + self._count * log_odds_ratio[self._stratum]
        largest = np.maximum.reduceat(log_chances, self._starts)
        chances = np.exp(log_chances - largest[self._stratum])
        chances /= self._summed(chances)[self._stratum]

        mean = self._summed(chances * self._count)
        deviation = self._count - mean[self._stratum]
        squares = chances * deviation * deviation
        variance = self._summed(squares)
        third = self._summed(squares * deviation)
        fourth = self._summed(squares * deviation * deviation) - 3 * variance**2
        return _Moments(mean=mean, variance=variance, third=third, fourth=fourth)

    def _summed(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts)


def _at_the_common_odds_ratio(strata: Strata, counts: _PossibleCounts, yeses: Floats) -> _Moments:
    """Fits the odds ratio by conditional maximum likelihood, and returns the moments that it gives.

    Newton's method starts from Mantel and Haenszel's estimate.
    """
    rate = strata.own.mean
    other_rate = strata.other.mean
    for_the_group = strata.averaged(rate * (1 - other_rate))
    against_it = strata.averaged(other_rate * (1 - rate))
    log_odds_ratio = np.nan_to_num(np.log((for_the_group + NOISE) / (against_it + NOISE)))
    # With every stratum at one extreme, the odds ratio is 0 or infinite and there is nothing to fit.
    finite = (strata.add(yeses - counts.lowest) > 0) & (strata.add(counts.highest - yeses) > 0)
    for _ in range(MAX_NEWTON_STEPS):
        moments = counts.moments(log_odds_ratio[strata.comparison])
        slope = strata.add(yeses - moments.mean)
        information = strata.add(moments.variance)
        step = np.where(finite, np.nan_to_num(divide(slope, information)), 0)
        if np.abs(step).max() < NEWTON_TOLERANCE:
            break
        log_odds_ratio += np.clip(step, -1, 1)
    return moments
