"""What needs every score at once: AUC, and the distribution, ROC and calibration of each group.

None of it depends on the threshold, so it is worked out once and kept.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.tally import Floats, Tally, divide

if TYPE_CHECKING:
    from evenhand_warehouse.kinds.classification.outcomes import Decisions

HISTOGRAM_BINS, CALIBRATION_BINS, ROC_POINTS, STOPS = 20, 10, 80, 50


@dataclass(frozen=True)
class ScoreCurves:
    auc: Estimate
    centres: Floats  # of the histogram's bins
    shares: Floats  # of each group in each bin
    roc: list[tuple[Floats, Floats]]  # each group's false and true positive rates
    mean_scores: Floats  # of each group in each tenth of the scores
    outcomes: Tally  # the same shape
    stops: list[float]  # thresholds worth trying


def score_curves(decisions: "Decisions", cells: Cells) -> ScoreCurves:
    key = ("curves", decisions.model.file, decisions.condition, cells.partitions)
    return decisions.run.remember(key, lambda: _compute(decisions, cells))


def _compute(decisions: "Decisions", cells: Cells) -> ScoreCurves:
    rows = decisions.select(
        f"{key_columns(cells.partitions)}, score, label::INT AS label, coalesce(weight, 1) AS weight"
    )
    group, size = cells.locate(rows), len(cells.sizes)
    score, label, weight = (np.asarray(rows[name], float) for name in ("score", "label", "weight"))
    order = np.argsort(score)
    ranked = score[order]
    distinct = ranked[np.r_[True, np.diff(ranked) > 0]]
    order = order[np.argsort(group[order].astype(np.uint16), kind="stable")]
    group, score, label, weight = group[order], score[order], label[order], weight[order]

    spans = [slice(*ends) for ends in pairwise(np.searchsorted(group, np.arange(size + 1)))]
    ranking = [_ranking(score[span], label[span], weight[span]) for span in spans]

    def table(bins: Floats, count: int, values: Floats) -> Floats:
        return (
            np.bincount(group * count + bins.astype(int), values, size * count)
            .astype(float)
            .reshape(size, count)
        )

    few = len(distinct) <= HISTOGRAM_BINS
    # The outer bins take in the furthest hundredths, or one outlier would flatten the picture.
    ends = np.quantile(ranked, [0.01, 0.99]) if not decisions.model.facts["probabilities"] else (0, 1)
    edges = np.linspace(*ends, HISTOGRAM_BINS + 1)  # type: ignore[call-overload]
    centres = distinct if few else (edges[1:] + edges[:-1]) / 2
    held = table(
        np.searchsorted(distinct[1:] if few else edges[1:-1], score, side="right").astype(float),
        len(centres),
        weight,
    )

    deciles = np.unique(np.quantile(ranked, np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS))
    cuts = distinct[1:] if few else deciles
    tenth, known, yes = (
        np.searchsorted(cuts, score, side="right").astype(float),
        ~np.isnan(label),
        weight * (label == 1),
    )
    parts = (known * 1.0, yes, yes, weight * known, weight**2 * known)
    outcomes = Tally(*(table(tenth, len(cuts) + 1, part) for part in parts))
    quantiles = np.quantile(ranked, np.linspace(0, 1, STOPS + 1))
    stops = distinct if len(distinct) <= STOPS else np.unique([float(f"{value:.3g}") for value in quantiles])
    return ScoreCurves(
        auc=Estimate(*np.array([auc for auc, _ in ranking]).T),
        centres=centres,
        shares=divide(held, held.sum(axis=1, keepdims=True)),
        roc=[roc for _, roc in ranking],
        mean_scores=divide(table(tenth, len(cuts) + 1, weight * known * score), outcomes.weight),
        outcomes=outcomes,
        stops=stops.tolist(),
    )


def _ranking(
    score: Floats, label: Floats, weight: Floats
) -> tuple[tuple[float, float, float], tuple[Floats, Floats]]:
    """One group's AUC with DeLong's limits, and its ROC. Scores rise, and a tie counts a half."""
    positive, negative = weight * (label == 1), weight * (label == 0)
    if not positive.any() or not negative.any():
        return (np.nan, np.nan, np.nan), (np.array([]), np.array([]))
    positive, negative = positive / positive.sum(), negative / negative.sum()
    tie = np.cumsum(np.r_[0, np.diff(score) > 0])
    ups, downs = np.bincount(tie, positive), np.bincount(tie, negative)
    beats, beaten = (np.cumsum(downs) - downs / 2)[tie], (1 - np.cumsum(ups) + ups / 2)[tie]
    auc = float(np.clip(positive @ beats, 0, 1))
    variance = sum(
        divide(share**2 @ (placed - auc) ** 2, np.round(1 - share @ share, 12))
        for share, placed in ((positive, beats), (negative, beaten))
    )
    low = high = np.nan
    if variance > 1e-20:  # perfect separation, or a side of one, shows no spread to judge by
        reach = special.ndtri(1 - ALPHA / 2) * np.sqrt(variance) / (auc * (1 - auc))
        low, high = special.expit(special.logit(auc) + np.array([-reach, reach]))
    fpr, tpr = (np.r_[0, np.cumsum(shares[::-1])] for shares in (downs, ups))
    kept = np.unique(np.minimum(np.searchsorted(fpr + tpr, np.linspace(0, 2, ROC_POINTS)), len(fpr) - 1))
    return (auc, low, high), (fpr[kept], tpr[kept])
