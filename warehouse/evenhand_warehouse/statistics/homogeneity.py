"""Whether a comparison's strata agree, or its average hides gaps that differ among them."""

from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.pairs import TwoMeans
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import NOISE, Floats, divide

MAX_NEWTON_STEPS = 30
LEAST_SCORE_VARIANCE = 0.25  # under it, as among matched pairs, the strata cannot show that they differ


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
    """A score test that one odds ratio holds in all strata, conditional on each one's totals.

    It adds up each stratum's squared residual over its variance plus 1. That is close to Breslow and Day's
    test in large strata, and to Liang and Self's (1985) in tiny ones, where the former raises false alarms.
    The sum is referred to the gamma distribution that has its mean and variance.
    """
    own, other = strata.own, strata.other
    if not len(own.count):
        return Agreement(np.full(strata.comparisons, np.nan), np.zeros(0))
    yes, size, other_yes, other_size = np.rint(
        [own.successes, own.effective, other.successes, other.effective]
    )
    counts = _PossibleCounts(size, other_size, yes + other_yes)
    moments = _at_the_common_odds_ratio(strata, counts, yes)
    residual, variance = yes - moments.mean, moments.variance
    weight, add = 1 / (variance + 1), strata.add

    # The terms over `total` allow for the odds ratio having been fitted to these same counts.
    total, weighted = add(variance), weight * variance
    skew = divide(add(weight * moments.third), total)
    expected = add(weighted) - divide(add(weighted * variance), total)
    expected += (skew * divide(add(moments.third), total) - divide(add(weight * moments.fourth), total)) / 2
    normal_part = add(weighted**2) - 2 * divide(add(weighted**2 * variance), total)
    normal_part += divide(add(weighted * variance), total) ** 2
    own_share = np.nan_to_num(divide(variance, total[strata.comparison]))
    fitted_weight = weight * (1 - 2 * own_share) + add(weight * own_share**2)[strata.comparison]
    spread = 2 * normal_part + add(fitted_weight**2 * moments.fourth)
    spread -= divide(add(fitted_weight * moments.third) ** 2, total)

    can_tell = (spread > LEAST_SCORE_VARIANCE) & (expected > 0) & (add(variance > 0) > 1)
    scale = np.where(can_tell, divide(spread, expected), np.nan)
    p_value = special.gammaincc(expected / scale, add(weight * residual**2) / scale)
    return Agreement(p_value, residual * np.sqrt(weight))


def of_means(strata: Strata) -> Agreement:
    """Cochran's Q over the strata with two or more on each side, with each one's t turned into a z."""
    pair = TwoMeans.of(strata.own, strata.other)
    variance = np.max([errors.own + errors.other for errors in pair.errors], axis=0)
    freedom = np.min([errors.freedom for errors in pair.errors], axis=0)
    usable = ~np.isnan(variance) & (freedom >= 1)
    # A few values can be alike by luck, which must not make their stratum look certain.
    unit_error = 1 / strata.own.effective + 1 / strata.other.effective
    typical = divide(strata.add(np.where(usable, variance / unit_error, 0)), strata.add(usable))
    least_spread = np.maximum(typical[strata.comparison], (NOISE * (abs(pair.own) + abs(pair.other))) ** 2)
    variance = np.where(variance == 0, least_spread * unit_error, variance)
    usable &= variance > 0

    precision = np.where(usable, divide(1, variance), 0)
    common = divide(strata.add(precision * pair.gap), strata.add(precision))
    t = np.where(usable, (pair.gap - common[strata.comparison]) * np.sqrt(precision), 0)
    chance_beyond = np.maximum(special.stdtr(np.where(usable, freedom, 1), -np.abs(t)), 1e-300)
    z = -special.ndtri(chance_beyond) * np.sign(t)
    counted = strata.add(usable)
    return Agreement(special.chdtrc(np.where(counted > 1, counted - 1, np.nan), strata.add(z**2)), z)


class _PossibleCounts:
    """Every count of yeses that the group could have in each stratum, in one flat list."""

    def __init__(self, size: Floats, other_size: Floats, all_yes: Floats) -> None:
        self.least, self.most = np.maximum(0, all_yes - other_size), np.minimum(size, all_yes)
        lengths = (self.most - self.least + 1).astype(int)
        self._starts = np.cumsum(lengths) - lengths
        self._stratum = np.repeat(np.arange(len(lengths)), lengths)
        self._count = np.arange(lengths.sum()) + (self.least - self._starts)[self._stratum]
        other_yes = all_yes[self._stratum] - self._count
        cells = (
            self._count,
            size[self._stratum] - self._count,
            other_yes,
            other_size[self._stratum] - other_yes,
        )
        self._log_ways = -special.gammaln(np.array(cells) + 1).sum(axis=0)

    def moments(self, log_odds_ratio: Floats) -> _Moments:
        """Of Fisher's noncentral hypergeometric distribution."""
        logs = self._log_ways + self._count * log_odds_ratio[self._stratum]
        chances = np.exp(logs - np.maximum.reduceat(logs, self._starts)[self._stratum])
        chances /= self._summed(chances)[self._stratum]
        mean = self._summed(chances * self._count)
        deviation = self._count - mean[self._stratum]
        squares = chances * deviation * deviation
        variance = self._summed(squares)
        fourth = self._summed(squares * deviation * deviation) - 3 * variance**2
        return _Moments(mean, variance, self._summed(squares * deviation), fourth)

    def _summed(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts)


def _at_the_common_odds_ratio(strata: Strata, counts: _PossibleCounts, yes: Floats) -> _Moments:
    """Fits it by conditional maximum likelihood, with Newton's method from Mantel and Haenszel's."""
    own, other = strata.own.mean, strata.other.mean
    for_the_group, against = strata.averaged(own * (1 - other)), strata.averaged(other * (1 - own))
    log_odds_ratio = np.nan_to_num(np.log((for_the_group + NOISE) / (against + NOISE)))
    # With every stratum at one extreme, the odds ratio is 0 or infinite and there is nothing to fit.
    finite = (strata.add(yes - counts.least) > 0) & (strata.add(counts.most - yes) > 0)
    for _ in range(MAX_NEWTON_STEPS):
        moments = counts.moments(log_odds_ratio[strata.comparison])
        step = np.nan_to_num(divide(strata.add(yes - moments.mean), strata.add(moments.variance))) * finite
        if np.abs(step).max() < 1e-7:
            break
        log_odds_ratio += np.clip(step, -1, 1)
    return moments
