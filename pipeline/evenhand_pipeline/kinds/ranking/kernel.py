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
from evenhand_pipeline.kinds.ranking.graph import Sparse
from evenhand_pipeline.kinds.ranking.network import Network
from evenhand_warehouse.categories import is_categorical, without_categories
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.wording import counted

BLOCK_ENTRIES = 250_000  # small enough to stay in the processor's cache
MAX_TAYLOR_COLUMNS = 2_000
STEP = "Comparing attributes"


@dataclass(frozen=True, kw_only=True)
class Kernel:
    """The nodes' attributes, ready to be compared.

    Attributes:
        numbers: The z-scores, with a row for each profile.
        categories: The codes of the categories, with a row for each profile.
        profile: Each node's profile.
        counts: Each profile's number of nodes.
        gamma: How fast likeness falls off with distance.
    """

    numbers: Floats
    categories: Integers
    profile: Integers
    counts: Floats
    gamma: float

    @classmethod
    def of(cls, network: Network, notes: Notes, *, names: Sequence[str] | None, gamma: float | None) -> Self:
        """Returns the kernel of some attributes.

        Args:
            network: The audit's inputs.
            notes: Gains a note for each attribute with missing numbers.
            names: The attributes to compare; else all of the nodes' own.
            gamma: How fast likeness falls off; else 1 over the number of attributes.
        """
        attributes = network.own_attributes
        if names:
            attributes = dict(network.attribute(name, "attributes=") for name in names)
        if not attributes:
            raise EvenhandError(
                f"it compares the nodes' attributes, and there are none. Give them with {option('nodes')}."
            )
        if gamma is None:
            gamma = 1 / len(attributes)
        numbers = []
        categories = []
        for name, values in attributes.items():
            if is_categorical(values) or pa.types.is_string(values.type):
                encoded = without_categories(values).dictionary_encode(null_encoding="encode")
                categories.append(encoded.indices.to_numpy())
                continue
            numbers.append(_z_scores(values))
            if values.null_count:
                notes.add(
                    f"{name} is missing for {counted(values.null_count, 'node')}. In comparing attributes,"
                    " the mean stands in."
                )
        by_node = np.column_stack([*numbers, *categories]).astype(float)
        by_profile, profile, counts = np.unique(by_node, axis=0, return_inverse=True, return_counts=True)
        return cls(
            numbers=by_profile[:, : len(numbers)],
            categories=by_profile[:, len(numbers) :].astype(np.int64),
            profile=profile.ravel(),
            counts=counts.astype(float),
            gamma=gamma,
        )

    def require_at_most(self, max_profiles: int) -> None:
        if len(self.counts) > max_profiles:
            raise TooLargeError(
                f"it compares every pair of {len(self.counts):,} distinct rows of attributes, and the limit"
                f" is {max_profiles:,} rows. Name fewer with attributes=, or round the numeric ones."
            )

    def blocks(self, step: str) -> Iterator[tuple[slice, Floats]]:
        """Yields the kernel between profiles, some rows at a time, and reports progress under `step`."""
        size = len(self.counts)
        for rows in progress.blocks(step, size, BLOCK_ENTRIES // size):
            yield rows, self.between(rows)

    def between(self, rows: slice) -> Floats:
        """Returns the kernel between some profiles and all of them."""
        differing = np.zeros((rows.stop - rows.start, len(self.counts)), np.uint16)
        for codes in self._category_columns:
            differing += codes[rows, None] != codes
        squared_distance = 2.0 * differing  # two one-hot columns differ for each
        for column in self._number_columns:
            squared_distance += np.square(column[rows, None] - column)
        return np.exp(-self.gamma * squared_distance)

    @cached_property
    def _number_columns(self) -> Floats:
        return self.numbers.T.copy()  # each attribute is then contiguous

    @cached_property
    def _category_columns(self) -> Any:
        return self.categories.T.astype(np.int32, order="C")

    def sums(self) -> Floats:
        """Returns, for each node, its kernel with every node, added up."""
        by_profile = np.concatenate([block @ self.counts for _, block in self.blocks(STEP)])
        return by_profile[self.profile]

    def taylor_sums(self) -> Floats:
        """Returns the same to second order, in linear time (Hsu and others, 2017).

        The kernel is wᵢ wⱼ exp(2γ xᵢ·xⱼ) with wᵢ = exp(−γ‖xᵢ‖²). With the last factor expanded, a node's
        sum is wᵢ (a + xᵢ·b + xᵢᵀC xᵢ), where a, b and C are the same for all nodes.
        """
        x = self._features()
        squared_norms = x.multiply(x).sum(axis=1)
        # A common factor is dropped, against underflow.
        w = np.exp(-self.gamma * (squared_norms - squared_norms.min()))
        weights = w * self.counts
        a = weights.sum()
        b = 2 * self.gamma * (x.T @ weights)
        c = 2 * self.gamma**2 * (x.T @ x.multiply(weights[:, None])).toarray()
        blocks = progress.blocks(STEP, len(self.counts), 10 * BLOCK_ENTRIES // x.shape[1])
        quadratic = np.concatenate([x[rows].multiply(x[rows] @ c).sum(axis=1) for rows in blocks])
        by_profile: Floats = w * (a + x @ b + quadratic)
        return by_profile[self.profile]

    def _features(self) -> Sparse:
        """Returns each profile's numbers and one-hot categories, as one row."""
        size = len(self.counts)
        one_hot = [sparse.csr_array((np.ones(size), (np.arange(size), codes))) for codes in self.categories.T]
        features = sparse.hstack([sparse.csr_array(self.numbers), *one_hot], format="csr")
        if features.shape[1] > MAX_TAYLOR_COLUMNS:
            raise TooLargeError(
                f"the attributes make {features.shape[1]:,} one-hot columns, and the limit is"
                f" {MAX_TAYLOR_COLUMNS:,}. Name fewer with attributes=."
            )
        return features


def _z_scores(values: pa.Array) -> Floats:
    """Returns the z-scores, with 0 for a missing number."""
    numbers = values.to_numpy(zero_copy_only=False).astype(float)
    known = numbers[~np.isnan(numbers)]
    if not len(known) or np.ptp(known) == 0:
        return np.zeros(len(numbers))
    scores: Floats = np.nan_to_num((numbers - known.mean()) / known.std())
    return scores
