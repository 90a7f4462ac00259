"""The figures that courts and agencies take from two sides' yeses and noes."""

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally, divide


def shortfall(own: Tally, other: Tally) -> Floats:
    """Returns how many more yeses the first side would have at the two sides' pooled rate.

    With weights, the rates are weighted and the answer is still in rows, so the weights' scale plays no part.
    """
    # Over one denominator, whole counts give an answer such as 0 or 5 exactly.
    lead_of_the_other = other.total * own.weight - own.total * other.weight
    return divide(lead_of_the_other, own.weight + other.weight) * divide(own.count, own.weight)


def pooled_z(own: Tally, other: Tally) -> Floats:
    """Returns the gap between two rates over its standard error if they are truly equal.

    It goes by the effective sizes, and is 0 where both sides have only yeses or only noes.
    """
    size = own.effective
    other_size = other.effective
    pooled = np.clip(divide(own.successes + other.successes, size + other_size), 0, 1)
    variance = pooled * (1 - pooled) * (divide(1, size) + divide(1, other_size))
    return np.where(variance == 0, 0.0, divide(own.mean - other.mean, np.sqrt(variance)))


def is_informative(own: Tally, other: Tally) -> Flags:
    """Returns the tables that have both sides, and both a yes and a no. No other can show a gap."""
    yeses = own.total + other.total
    only_yeses = np.isclose(yeses, own.weight + other.weight, rtol=1e-12, atol=0)
    return np.asarray((own.weight > 0) & (other.weight > 0) & (yeses > 0) & ~only_yeses)


def common_odds_ratio(strata: Strata) -> Estimate:
    """Returns Mantel and Haenszel's (1959) odds ratio, with Robins, Breslow and Greenland's (1986) limits.

    Their variance holds for many tiny strata as for a few large ones. With weights, or people who recur, each
    stratum's terms are those of its effective counts, scaled up to the share that it has in the estimate.
    An odds ratio of 0 has no limits, and an infinite one is undefined.
    """
    rate = np.clip(strata.own.mean, 0, 1)
    other_rate = np.clip(strata.other.mean, 0, 1)
    in_favour = strata.shares * rate * (1 - other_rate)
    against = strata.shares * (1 - rate) * other_rate
    all_in_favour = strata.add(in_favour)
    all_against = strata.add(against)
    odds_ratio = divide(all_in_favour, all_against)

    size = strata.own.effective
    other_size = strata.other.effective
    scale = strata.shares * (1 / size + 1 / other_size)
    on_the_diagonal = scale * (size * rate + other_size * (1 - other_rate)) / (size + other_size)
    off_it = scale - on_the_diagonal
    variance_of_log = (
        divide(strata.add(on_the_diagonal * in_favour), all_in_favour**2)
        + divide(strata.add(on_the_diagonal * against + off_it * in_favour), all_in_favour * all_against)
        + divide(strata.add(off_it * against), all_against**2)
    ) / 2
    factor = np.exp(-special.ndtri(ALPHA / 2) * np.sqrt(variance_of_log * strata.design_effect))
    return Estimate(odds_ratio, odds_ratio / factor, odds_ratio * factor)
