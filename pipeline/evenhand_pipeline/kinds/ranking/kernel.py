"""How alike nodes are in their attributes: exp(−γ‖xᵢ − xⱼ‖²).

Numbers are z-scored, and categories are one-hot and unscaled. Nodes with the same attributes share one
profile, so the work grows with the distinct rows and twins get identical values.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.network import Network
from evenhand_warehouse.categories import is_categorical, without_categories
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.wording import counted

BLOCK_ENTRIES = 250_000  # small enough to stay in the processor's cache
MAX_TAYLOR_COLUMNS = 2_000


@dataclass(frozen=True)
class Kernel:
    numbers: Floats  # a row for each profile
    categories: Integers
    profile: Integers  # of each node
    counts: Floats  # of each profile
    gamma: float

    @classmethod
    def of(cls, network: Network, names: Sequence[str] | None, gamma: float | None, notes: Notes) -> Self:
        chosen = (
            dict(network.attribute(name, "attributes=") for name in names)
            if names
            else network.own_attributes
        )
        if not chosen:
            raise EvenhandError(
                f"it compares the nodes' attributes, and there are none. Give them with {option('nodes')}."
            )
        numbers, categories = [], []
        for name, values in chosen.items():
            if is_categorical(values) or pa.types.is_string(values.type):
                encoded = without_categories(values).dictionary_encode(null_encoding="encode")
                categories.append(encoded.indices.to_numpy())
            else:
                numbers.append(_z_scores(values))
                if values.null_count:
                    notes.add(
                        f"{name} is missing for {counted(values.null_count, 'node')}. In comparing"
                        " attributes, the mean stands in."
                    )
        rows, profile, counts = np.unique(
            np.column_stack([*numbers, *categories]).astype(float),
            axis=0,
            return_inverse=True,
            return_counts=True,
        )
        split = len(numbers)
        gamma = 1 / len(chosen) if gamma is None else gamma
        return cls(
            rows[:, :split], rows[:, split:].astype(np.int64), profile.ravel(), counts.astype(float), gamma
        )

    def require_at_most(self, most: int) -> None:
        if len(self.counts) > most:
            raise TooLargeError(
                f"it compares every pair of {len(self.counts):,} distinct rows of attributes, and the limit"
                f" is {most:,} rows. Name fewer with attributes=, or round the numeric ones."
            )

    def blocks(self, step: str) -> Iterator[tuple[slice, Floats]]:
        """The kernel between profiles, some rows at a time."""
        size = len(self.counts)
        return ((rows, self.between(rows)) for rows in progress.blocks(step, size, BLOCK_ENTRIES // size))

    def between(self, rows: slice) -> Floats:
        """Some profiles, and all."""
        numbers, categories = self._by_attribute
        differing = np.zeros((rows.stop - rows.start, len(self.counts)), np.uint16)
        for codes in categories:
            differing += codes[rows, None] != codes
        distance = 2.0 * differing  # two one-hot columns differ for each
        for column in numbers:
            distance += np.square(column[rows, None] - column)
        return np.exp(-self.gamma * distance)

    @cached_property
    def _by_attribute(self) -> tuple[Any, Any]:
        return self.numbers.T.copy(), self.categories.T.astype(np.int32, order="C")

    def sums(self) -> Floats:
        """For each node, its kernel with every node, added up."""
        blocks = self.blocks("Comparing attributes")
        return np.concatenate([block @ self.counts for _, block in blocks])[self.profile]

    def taylor_sums(self) -> Floats:
        """The same to second order, in linear time (Hsu and others, 2017)."""
        size = len(self.counts)
        one_hot = [sparse.csr_array((np.ones(size), (np.arange(size), codes))) for codes in self.categories.T]
        x = sparse.hstack([sparse.csr_array(self.numbers), *one_hot], format="csr")
        if x.shape[1] > MAX_TAYLOR_COLUMNS:
            raise TooLargeError(
                f"the attributes make {x.shape[1]:,} one-hot columns, and the limit is"
                f" {MAX_TAYLOR_COLUMNS:,}. Name fewer with attributes=."
            )
        squares = x.multiply(x).sum(axis=1)
        w = np.exp(-self.gamma * (squares - squares.min()))  # a common factor is dropped, against underflow
        weights = w * self.counts
        b = 2 * self.gamma * (x.T @ weights)
        c = 2 * self.gamma**2 * (x.T @ x.multiply(weights[:, None])).toarray()
        blocks = progress.blocks("Comparing attributes", size, 10 * BLOCK_ENTRIES // x.shape[1])
        quadratic = np.concatenate([x[rows].multiply(x[rows] @ c).sum(axis=1) for rows in blocks])
        sums: Floats = w * (weights.sum() + x @ b + quadratic)
        return sums[self.profile]


def _z_scores(values: pa.Array) -> Floats:
    numbers = values.to_numpy(zero_copy_only=False).astype(float)
    known = numbers[~np.isnan(numbers)]
    if not len(known) or np.ptp(known) == 0:
        return np.zeros(len(numbers))
    scores: Floats = np.nan_to_num((numbers - known.mean()) / known.std())
    return scores
