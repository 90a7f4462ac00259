"""Which rows a trial learns from, and which it is tested on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.examples import Examples
from evenhand_pipeline.kinds.classification.experiments.plan import Plan
from evenhand_pipeline.kinds.classification.experiments.request import USUAL_FOLDS
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class Splitter:
    strata: Integers  # of the rows of --data
    known: Flags  # the rows with a label
    folds: int
    holdout: float | None

    @classmethod
    def of(cls, examples: Examples, plan: Plan) -> Self:
        tested = examples.first_test_row is not None
        folds = 1 if tested or plan.holdout else plan.folds or USUAL_FOLDS
        size, known = examples.first_test_row or len(examples.labels), ~np.isnan(examples.labels)
        # A stratum needs a row on each side of every split.
        least = (
            1 if tested else int(np.ceil(1 / min(plan.holdout, 1 - plan.holdout))) if plan.holdout else folds
        )
        if known[:size].sum() < 2 * least:
            raise EvenhandError(
                f"{examples.name} has {counted(int(known[:size].sum()), 'labelled row')}, too few to split."
                f" Give more rows, or fewer {option('folds')}."
            )
        return cls(_strata(examples, plan, size, least), known, folds, None if tested else plan.holdout)

    def rows(self, seed: int, fold: int, fraction: float) -> tuple[Integers, Integers]:
        """A smaller fraction's training rows are among a larger one's."""
        size = len(self.strata)
        order = np.lexsort((np.random.default_rng(seed).random(size), self.strata))
        if len(self.known) > size:
            training, test = order, np.arange(size, len(self.known))
        else:
            held = self._evenly(order, self.holdout) if self.holdout else np.arange(size) % self.folds == fold
            training, test = order[~held], order[held]
        training = training[self.known[training]]
        return np.sort(training[self._evenly(training, fraction)]), np.sort(test)

    def tested(self, seed: int) -> Integers:
        return np.sort(np.concatenate([self.rows(seed, fold, 1)[1] for fold in range(self.folds)]))

    def _evenly(self, order: Integers, share: float) -> Flags:
        """Marks that share of each stratum, given rows in the order of their strata."""
        strata = self.strata[order]
        depth = (np.arange(len(order)) - np.searchsorted(strata, strata) + 0.5) / np.bincount(strata)[strata]
        return np.asarray(np.argsort(np.argsort(depth, kind="stable")) < max(1, round(share * len(order))))


def _strata(examples: Examples, plan: Plan, size: int, least: int) -> Integers:
    labels, groups = examples.labels[:size], examples.groups.codes[:size]
    if plan.task == "regression":
        labels = np.where(
            np.isnan(labels), np.nan, np.searchsorted(np.nanquantile(labels, [0.25, 0.5, 0.75]), labels)
        )
    by_label = np.unique(labels, return_inverse=True)[1] * (plan.stratify in ("both", "label"))
    if plan.stratify not in ("both", "sensitive"):
        return by_label
    kinds = by_label.max() + 1
    strata = (groups + 1) * kinds + by_label
    few = np.bincount(strata)[strata] < least
    if (told := few & ~np.isnan(labels)).any():
        examples.notes.add(
            "Groups too small to stratify were pooled for the split only"
            f" ({counted(int(told.sum()), 'row')}):"
            f" {listing(examples.groups.names[np.unique(groups[told])], 5)}.",
            private=True,
        )
    return np.where(few, by_label, strata)
