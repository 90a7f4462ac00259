"""Which rows a trial learns from, and which it is tested on."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.examples import Examples
from evenhand_pipeline.kinds.classification.experiments.plan import Plan
from evenhand_pipeline.kinds.classification.experiments.request import DEFAULT_FOLDS
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class Splitter:
    """Splits a data set by folds, by a held-out share, or at its test table.

    Attributes:
        strata: Of each row, but for the test table's. Each split keeps them in proportion.
        labelled: Whether each row has a label, the test table's too.
        folds: 1 where there is a held-out share or a test table.
        holdout: The share of the rows to test on.
    """

    strata: Integers
    labelled: Flags
    folds: int
    holdout: float | None

    @classmethod
    def of(cls, examples: Examples, plan: Plan) -> Self:
        labelled = ~np.isnan(examples.labels)
        size = len(labelled)
        folds = 1
        holdout = None
        # A stratum needs a row on each side of every split.
        if examples.first_test_row is not None:
            size = examples.first_test_row
            min_stratum = 1
        elif plan.holdout:
            holdout = plan.holdout
            min_stratum = math.ceil(1 / min(holdout, 1 - holdout))
        else:
            folds = plan.folds or DEFAULT_FOLDS
            min_stratum = folds
        labelled_count = int(labelled[:size].sum())
        if labelled_count < 2 * min_stratum:
            raise EvenhandError(
                f"{examples.name} has {counted(labelled_count, 'labelled row')}, too few to split. Give more"
                f" rows, or fewer {option('folds')}."
            )
        strata = _strata(examples, plan, size=size, min_stratum=min_stratum)
        return cls(strata=strata, labelled=labelled, folds=folds, holdout=holdout)

    def rows(self, seed: int, fold: int, fraction: float) -> tuple[Integers, Integers]:
        """Returns the training and test rows. A smaller fraction's training rows are among a larger one's."""
        size = len(self.strata)
        shuffled = np.lexsort((np.random.default_rng(seed).random(size), self.strata))  # within each stratum
        if len(self.labelled) > size:
            training = shuffled
            test = np.arange(size, len(self.labelled))
        else:
            held_out = self._held_out(shuffled, fold)
            training = shuffled[~held_out]
            test = shuffled[held_out]
        training = training[self.labelled[training]]
        training = training[self._share_of_each_stratum(training, fraction)]
        return np.sort(training), np.sort(test)

    def tested(self, seed: int) -> Integers:
        """Returns the rows that some fold tests on."""
        tests = [self.rows(seed, fold, 1)[1] for fold in range(self.folds)]
        return np.sort(np.concatenate(tests))

    def _held_out(self, shuffled: Integers, fold: int) -> Flags:
        if self.holdout:
            return self._share_of_each_stratum(shuffled, self.holdout)
        return np.asarray(np.arange(len(shuffled)) % self.folds == fold)

    def _share_of_each_stratum(self, rows: Integers, share: float) -> Flags:
        """Marks the first so many of each stratum, given rows in the order of their strata."""
        strata = self.strata[rows]
        position_in_stratum = np.arange(len(rows)) - np.searchsorted(strata, strata)
        quantile_in_stratum = (position_in_stratum + 0.5) / np.bincount(strata)[strata]
        rank = np.argsort(np.argsort(quantile_in_stratum, kind="stable"))
        return np.asarray(rank < max(1, round(share * len(rows))))


def _strata(examples: Examples, plan: Plan, *, size: int, min_stratum: int) -> Integers:
    """Returns the stratum of each of the first `size` rows."""
    labels = examples.labels[:size]
    by_label = np.zeros(size, np.int64)
    if plan.stratify in ("both", "label"):
        classes = _quartiles(labels) if plan.task == "regression" else labels
        _, by_label = np.unique(classes, return_inverse=True)
    if plan.stratify not in ("both", "sensitive"):
        return by_label

    # The lowest numbers are kept for the rows that are stratified by their label alone.
    groups = examples.groups.codes[:size]
    by_both = (groups + 1) * (by_label.max() + 1) + by_label
    too_few = np.bincount(by_both)[by_both] < min_stratum
    pooled = too_few & ~np.isnan(labels)
    if pooled.any():
        names = examples.groups.names[np.unique(groups[pooled])]
        examples.notes.add(
            "Groups too small to stratify were pooled for the split only"
            f" ({counted(int(pooled.sum()), 'row')}): {listing(names, 5)}.",
            private=True,
        )
    return np.where(too_few, by_label, by_both)


def _quartiles(amounts: Floats) -> Floats:
    """Returns the quarter that each amount is in, from 0 to 3, or NaN."""
    cuts = np.nanquantile(amounts, [0.25, 0.5, 0.75])
    return np.where(np.isnan(amounts), np.nan, np.searchsorted(cuts, amounts))
