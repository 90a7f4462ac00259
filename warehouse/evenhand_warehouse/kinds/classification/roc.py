"""How well one group's scores rank its true outcomes: the ROC curve, and the area under it."""

from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

MAX_POINTS = 80
MIN_VARIANCE = 1e-20


class Roc(NamedTuple):
    auc: tuple[float, float, float]  # with its lower and upper limits
    false_positive_rates: Floats
    true_positive_rates: Floats


def roc_of(scores: Floats, labels: Floats, weights: Floats, people: Integers | None = None) -> Roc:
    """Returns a group's ROC, with the interval of DeLong, DeLong and Clarke-Pearson (1988) for its area.

    Args:
        scores: In rising order. A tie between a positive and a negative counts a half.
        labels: 1, 0, or NaN where the true outcome is not known.
        weights: Of each row.
        people: The number of each row's person, if one can have several.
    """
    positive_weights = weights * (labels == 1)
    negative_weights = weights * (labels == 0)
    if not positive_weights.any() or not negative_weights.any():
        return Roc((np.nan, np.nan, np.nan), np.array([]), np.array([]))
    positive_shares = positive_weights / positive_weights.sum()
    negative_shares = negative_weights / negative_weights.sum()

    level = np.cumsum(np.r_[0, np.diff(scores) > 0])  # tied scores share one
    positives_at = np.bincount(level, positive_shares)
    negatives_at = np.bincount(level, negative_shares)

    # DeLong's placement values.
    negatives_below = (np.cumsum(negatives_at) - negatives_at / 2)[level]
    positives_above = (1 - np.cumsum(positives_at) + positives_at / 2)[level]
    auc = float(np.clip(positive_shares @ negatives_below, 0, 1))
    variance_from_positives = _variance_of_mean(negatives_below, positive_shares, auc)
    variance_from_negatives = _variance_of_mean(positives_above, negative_shares, auc)
    variance = variance_from_positives + variance_from_negatives
    if people is not None:
        _, person = np.unique(people, return_inverse=True)
        # Obuchowski's (1997) form: a person's pulls as a positive and as a negative are added, then squared.
        pulls = _pulls(person, negatives_below - auc, positive_shares)
        pulls += _pulls(person, positives_above - auc, negative_shares)
        variance = float(np.maximum(variance, pulls @ pulls))
    low, high = _limits(auc, variance)

    false_positive_rates = np.r_[0, np.cumsum(negatives_at[::-1])]
    true_positive_rates = np.r_[0, np.cumsum(positives_at[::-1])]
    kept = _evenly_spaced(false_positive_rates + true_positive_rates)
    return Roc((auc, low, high), false_positive_rates[kept], true_positive_rates[kept])


def _variance_of_mean(values: Floats, shares: Floats, mean: float) -> float:
    """Returns the variance of a weighted mean, whose weights are `shares` that sum to 1."""
    bessels_correction = np.round(1 - shares @ shares, 12)
    return float(divide(shares**2 @ (values - mean) ** 2, bessels_correction))


def _pulls(person: Integers, residuals: Floats, shares: Floats) -> Floats:
    """Returns how far leaving each person out moves a mean. The squares sum to its variance."""
    of_people = np.bincount(person, shares)
    moves = divide(np.bincount(person, shares * residuals), np.round(1 - of_people, 12))
    return np.asarray(moves * np.sqrt(np.maximum(1 - of_people @ of_people, 0)))


def _limits(auc: float, variance: float) -> tuple[float, float]:
    """Returns a normal interval on the logit scale, which stays between 0 and 1."""
    # Perfect separation, or a side with one person, shows no spread to judge by.
    if np.isnan(variance) or variance <= MIN_VARIANCE:
        return np.nan, np.nan
    half_width = special.ndtri(1 - ALPHA / 2) * np.sqrt(variance) / (auc * (1 - auc))
    centre = special.logit(auc)
    return special.expit(centre - half_width), special.expit(centre + half_width)


def _evenly_spaced(distances: Floats) -> np.ndarray:
    """Returns the indices of the points to draw, given each one's distance along the curve, from 0 to 2."""
    indices = np.searchsorted(distances, np.linspace(0, 2, MAX_POINTS))
    return np.unique(np.minimum(indices, len(distances) - 1))
