"""Which rows a trial learns from, and which it is tested on."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.examples import Examples
from evenhand_pipeline.kinds.classification.experiments.plan import Plan
from evenhand_pipeline.kinds.classification.experiments.request import DEFAULT_FOLDS
from evenhand_pipeline.reading.persons import Persons
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class Splitter:
    """Splits a data set by folds, by a held-out share, or at its test table. It moves whole people.

    Attributes:
        person: That of each row, from 0, but for the test table's. Without a column of people, each is one.
        strata: Of each of those people. Each split keeps them in proportion.
        learnable: Whether each row may be learned from, the test table's too.
        folds: 1 where there is a held-out share or a test table.
        holdout: The share of the rows to test on.
    """

    person: Integers
    strata: Integers
    learnable: Flags
    folds: int
    holdout: float | None

    @classmethod
    def of(cls, examples: Examples, plan: Plan) -> Self:
        learnable = ~np.isnan(examples.labels)
        size = len(learnable)
        folds = 1
        holdout = None
        # A stratum needs a person on each side of every split.
        if examples.first_test_row is not None:
            size = examples.first_test_row
            min_stratum = 1
        elif plan.holdout:
            holdout = plan.holdout
            min_stratum = math.ceil(1 / min(holdout, 1 - holdout))
        else:
            folds = plan.folds or DEFAULT_FOLDS
            min_stratum = folds
        person = np.arange(size)
        nouns = ("labelled row", "labelled rows")
        if examples.persons:
            _, person = np.unique(examples.persons.numbers[:size], return_inverse=True)
            learnable[:size] &= ~_also_in_the_test_table(examples.persons, size, examples)
            nouns = ("person with a labelled row", "people with a labelled row")
        learnable_count = len(np.unique(person[learnable[:size]]))
        if learnable_count < 2 * min_stratum:
            raise EvenhandError(
                f"{examples.name} has {counted(learnable_count, *nouns)}, too few to split. Give more rows,"
                f" or fewer {option('folds')}."
            )
        # A person is stratified by their first row that has a label.
        labelled_first = np.argsort(~learnable[:size], kind="stable")
        _, firsts = np.unique(person[labelled_first], return_index=True)
        strata = _strata(examples, plan, rows=labelled_first[firsts], min_stratum=min_stratum)
        return cls(person=person, strata=strata, learnable=learnable, folds=folds, holdout=holdout)

    def rows(self, seed: int, fold: int, fraction: float) -> tuple[Integers, Integers]:
        """Returns the training and test rows. A smaller fraction's training rows are among a larger one's."""
        size = len(self.person)
        people = len(self.strata)
        shuffled = np.lexsort(
            (np.random.default_rng(seed).random(people), self.strata)
        )  # within each stratum
        if len(self.learnable) > size:
            training = shuffled
            test = np.arange(size, len(self.learnable))
        else:
            held_out = self._held_out(shuffled, fold)
            training = shuffled[~held_out]
            test = self._rows_of(shuffled[held_out])
        learnable_rows = np.bincount(self.person, self.learnable[:size], people)
        training = training[learnable_rows[training] > 0]
        training_rows = self._rows_of(training[self._share_of_each_stratum(training, fraction)])
        return training_rows[self.learnable[training_rows]], test

    def tested(self, seed: int) -> Integers:
        """Returns the rows that some fold tests on."""
        tests = [self.rows(seed, fold, 1)[1] for fold in range(self.folds)]
        return np.sort(np.concatenate(tests))

    def recurring(self, rows: Integers) -> Integers | None:
        """Returns the person of each of some training rows, or None if nobody has several rows."""
        if len(self.strata) == len(self.person):
            return None
        return self.person[rows]

    def _rows_of(self, people: Integers) -> Integers:
        is_chosen = np.zeros(len(self.strata), bool)
        is_chosen[people] = True
        return np.flatnonzero(is_chosen[self.person])

    def _held_out(self, shuffled: Integers, fold: int) -> Flags:
        if self.holdout:
            return self._share_of_each_stratum(shuffled, self.holdout)
        return np.asarray(np.arange(len(shuffled)) % self.folds == fold)

    def _share_of_each_stratum(self, people: Integers, share: float) -> Flags:
        """Marks the first so many of each stratum, given people in the order of their strata."""
        strata = self.strata[people]
        position_in_stratum = np.arange(len(people)) - np.searchsorted(strata, strata)
        quantile_in_stratum = (position_in_stratum + 0.5) / np.bincount(strata)[strata]
        rank = np.argsort(np.argsort(quantile_in_stratum, kind="stable"))
        return np.asarray(rank < max(1, round(share * len(people))))


def _also_in_the_test_table(persons: Persons, size: int, examples: Examples) -> Flags:
    """Marks and notes those of the first `size` rows whose person has a later row."""
    is_tested = np.isin(persons.numbers[:size], persons.numbers[size:])
    if is_tested.all():
        raise EvenhandError(
            f"{examples.name}: going by {persons.name}, everyone is in the test table too, so nobody is left"
            f" to learn from. Give a {option('test')} of other people, or leave it out and use folds."
        )
    if is_tested.any():
        people = counted(len(np.unique(persons.numbers[:size][is_tested])), "person is", "people are")
        examples.notes.add(
            f"{examples.name}: {people} in both the training and the test table. No model learns from their"
            f" {counted(int(is_tested.sum()), 'training row')}, which would flatter it."
        )
    return is_tested


def _strata(examples: Examples, plan: Plan, *, rows: Integers, min_stratum: int) -> Integers:
    """Returns the stratum of each of these rows."""
    labels = examples.labels[rows]
    by_label = np.zeros(len(rows), np.int64)
    if plan.stratify in ("both", "label"):
        classes = _quartiles(labels) if plan.task == "regression" else labels
        _, by_label = np.unique(classes, return_inverse=True)
    if plan.stratify not in ("both", "sensitive"):
        return by_label

    # The lowest numbers are kept for the rows that are stratified by their label alone.
    groups = examples.groups.codes[rows]
    by_both = (groups + 1) * (by_label.max() + 1) + by_label
    too_few = np.bincount(by_both)[by_both] < min_stratum
    pooled = too_few & ~np.isnan(labels)
    if pooled.any():
        names = examples.groups.names[np.unique(groups[pooled])]
        nouns = ("person", "people") if examples.persons else ("row", "rows")
        examples.notes.add(
            "Groups too small to stratify were pooled for the split only"
            f" ({counted(int(pooled.sum()), *nouns)}): {listing(names, 5)}.",
            private=True,
        )
    return np.where(too_few, by_label, by_both)


def _quartiles(amounts: Floats) -> Floats:
    """Returns the quarter that each amount is in, from 0 to 3, or NaN."""
    cuts = np.nanquantile(amounts, [0.25, 0.5, 0.75])
    return np.where(np.isnan(amounts), np.nan, np.searchsorted(cuts, amounts))
