"""Lists, or scored candidates, that another system made."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.recommendation.scored import EMPTY, Scored, repeats
from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True, eq=False, kw_only=True)
class Imported:
    """One model's rows, user after user, each user's from the best down.

    Attributes:
        label: The model's name.
        starts: The first row of each user, and then the number of rows.
        items: Each row's place in the catalogue, followed by `strays`.
        standings: Numbers that fall along a list, and are equal within a tie.
        scores: The system's own, if it gave any that agree with its ranks.
        strays: The ids of its items that are not in the catalogue.
        has_auc: Whether its scores go beyond the list, and cover the held-out items.
    """

    label: str
    starts: Integers
    items: Integers
    standings: Floats
    scores: Floats | None
    strays: pa.Array
    has_auc: bool

    @property
    def longest_list(self) -> int:
        return int(np.diff(self.starts).max())

    def ranked(self, users: Integers) -> Scored:
        """Returns these users' rows, scored by their order."""
        return self._batch(users, self.standings)

    def distinct(self, users: Integers) -> Scored:
        """Returns these users' rows with their own scores, and each item only once."""
        scores = self.standings if self.scores is None else self.scores
        scored = self._batch(users, scores)
        return scored.among(~repeats(scored.items))

    def _batch(self, users: Integers, scores: Floats) -> Scored:
        lengths = np.diff(self.starts)[users]
        places = np.arange(max(lengths.max(), 1))
        is_filled = places < lengths[:, None]
        rows = np.where(is_filled, self.starts[users, None] + places, 0)
        items = np.where(is_filled, self.items[rows], EMPTY)
        return Scored(users, items, np.where(is_filled, scores[rows], -np.inf))
