"""What needs every score at once: AUC, and the distribution, ROC and calibration of each group.

None of it depends on the threshold, so it is worked out once and kept.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.kinds.classification.predictions import Predictions
from evenhand_warehouse.kinds.classification.roc import Roc, roc_of
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally, divide

HISTOGRAM_BINS = 20
CALIBRATION_BINS = 10
MAX_STOPS = 50


@dataclass(frozen=True)
class ScoreCurves:
    """Each table here has a row for each group, and a column for each bin.

    Attributes:
        auc: Of each group.
        centres: Of the histogram's bins.
        shares: Of each group in each of the histogram's bins.
        roc: Each group's false and true positive rates.
        mean_scores: Of each group in each tenth of the scores.
        outcomes: The true outcomes of each group in each tenth of the scores.
        stops: The thresholds worth trying.
    """

    auc: Estimate
    centres: Floats
    shares: Floats
    roc: list[tuple[Floats, Floats]]
    mean_scores: Floats
    outcomes: Tally
    stops: list[float]


@dataclass(frozen=True)
class _Scores:
    """Everyone's scores, in order of their group and then of their score."""

    group_count: int
    groups: Integers
    scores: Floats
    labels: Floats  # NaN where the true outcome is not known
    weights: Floats
    persons: Integers | None  # the number of each row's, where one can have several
    rising: Floats  # all of the scores, whatever their group
    distinct: Floats

    @property
    def are_few(self) -> bool:
        """Whether each distinct score can have a bin of its own."""
        return len(self.distinct) <= HISTOGRAM_BINS

    def cells(self, cuts: Floats) -> Integers:
        """Returns each person's place in a flat table of groups by the bins between `cuts`."""
        return self.groups * (len(cuts) + 1) + np.searchsorted(cuts, self.scores, side="right")

    def totals(self, values: Floats, cells: Integers, bin_count: int) -> Floats:
        """Returns the sum of the people's `values` in each group and bin."""
        sums = np.bincount(cells, values, self.group_count * bin_count)
        return sums.astype(float).reshape(self.group_count, bin_count)


def score_curves(decisions: Predictions, cells: Cells) -> ScoreCurves:
    """Returns the curves of a model that has scores, for the groups of `cells`."""
    key = ("curves", decisions.model.file, decisions.condition, cells.partitions)
    return decisions.run.remember(key, lambda: _compute(decisions, cells))


def _compute(decisions: Predictions, cells: Cells) -> ScoreCurves:
    people = _read_scores(decisions, cells)
    rocs = _rocs(people)
    centres, shares = _histogram(people, probabilities=decisions.model_facts.probabilities)
    mean_scores, outcomes = _calibration(people)
    return ScoreCurves(
        auc=Estimate(*np.array([roc.auc for roc in rocs]).T),
        centres=centres,
        shares=shares,
        roc=[(roc.false_positive_rates, roc.true_positive_rates) for roc in rocs],
        mean_scores=mean_scores,
        outcomes=outcomes,
        stops=_stops(people),
    )


def _read_scores(decisions: Predictions, cells: Cells) -> _Scores:
    columns = f"{key_columns(cells.partitions)}, score, label::INT AS label, coalesce(weight, 1) AS weight"
    if decisions.unit:
        columns += f", {decisions.unit} AS its_person"
    rows = decisions.select(columns)
    groups = cells.locate(rows)
    scores = np.asarray(rows["score"], float)
    by_score = np.argsort(scores)
    rising = scores[by_score]
    # numpy sorts 16-bit numbers by radix, which is several times as fast.
    order = by_score[np.argsort(groups[by_score].astype(np.uint16), kind="stable")]
    return _Scores(
        group_count=len(cells.sizes),
        groups=groups[order],
        scores=scores[order],
        labels=np.asarray(rows["label"], float)[order],
        weights=np.asarray(rows["weight"], float)[order],
        persons=np.asarray(rows["its_person"], np.int64)[order] if decisions.unit else None,
        rising=rising,
        distinct=rising[np.r_[True, np.diff(rising) > 0]],
    )


def _rocs(people: _Scores) -> list[Roc]:
    starts = np.searchsorted(people.groups, np.arange(people.group_count + 1))
    rocs = []
    for start, end in pairwise(starts):
        rows = slice(start, end)
        persons = None if people.persons is None else people.persons[rows]
        rocs.append(roc_of(people.scores[rows], people.labels[rows], people.weights[rows], people=persons))
    return rocs


def _histogram(people: _Scores, *, probabilities: bool) -> tuple[Floats, Floats]:
    """Returns the centres of the bins, and each group's share in each."""
    if people.are_few:
        centres = people.distinct
        cuts = people.distinct[1:]
    else:
        lowest, highest = 0.0, 1.0
        if not probabilities:
            # The outer bins take in the furthest hundredths, or one outlier would flatten the picture.
            lowest, highest = np.quantile(people.rising, [0.01, 0.99])
        edges = np.linspace(lowest, highest, HISTOGRAM_BINS + 1)
        centres = (edges[1:] + edges[:-1]) / 2
        cuts = edges[1:-1]
    weights = people.totals(people.weights, people.cells(cuts), len(centres))
    return centres, divide(weights, weights.sum(axis=1, keepdims=True))


def _calibration(people: _Scores) -> tuple[Floats, Tally]:
    """Returns the mean score and the true outcomes of each group in each tenth, among the labelled."""
    if people.are_few:
        cuts = people.distinct[1:]
    else:
        cuts = np.unique(np.quantile(people.rising, np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS))
    cells = people.cells(cuts)

    def totals(values: Floats) -> Floats:
        return people.totals(values, cells, len(cuts) + 1)

    labelled = (~np.isnan(people.labels)).astype(float)
    weights = people.weights * labelled
    positives = totals(people.weights * (people.labels == 1))
    outcomes = Tally(
        count=totals(labelled),
        total=positives,
        squares=positives,  # 0 and 1 are their own squares
        weight=totals(weights),
        weight_squares=totals(weights**2),
    )
    return divide(totals(weights * people.scores), outcomes.weight), outcomes


def _stops(people: _Scores) -> list[float]:
    """Returns every distinct score if they are few, or else quantiles to three digits."""
    if len(people.distinct) <= MAX_STOPS:
        return [float(score) for score in people.distinct]
    quantiles = np.quantile(people.rising, np.linspace(0, 1, MAX_STOPS + 1))
    return sorted({float(f"{quantile:.3g}") for quantile in quantiles})
