"""What the re-rankers share: they choose the first k of a base's order, and leave the rest as it was."""

from abc import abstractmethod

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking.positions import positions
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_warehouse.statistics.tally import Floats, Integers

LONGEST = 10_000


class Reranker(Ranker):
    base: str | None = Field(None, description="what it re-ranks; else the first scores column, or pagerank")
    k: int = Field(100, ge=1, le=LONGEST, description="how far down it re-ranks")

    @abstractmethod
    def choose(self, context: Context, order: Integers, k: int) -> list[int]:
        """The first k, as places in `order`, which lists the nodes from the base's best."""

    def score(self, context: Context) -> Scores:
        name = self.base or next(iter(context.network.scores), "pagerank")
        base = context.scores_of(name)
        table, sign = positions(base), -1 if base.ascending else 1
        order = np.argsort(table["rank"].to_numpy())[: len(table) - table["rank"].null_count]
        merit = sign * table["score"].to_numpy()[order] + 0.0
        chosen = self.choose(context, order, min(self.k, len(order)))
        tied = np.flatnonzero(table["tied"].to_numpy()[order[chosen]] > 1)
        places = np.r_[chosen, np.delete(np.arange(len(order)), chosen)]
        # A node takes the score of the place that it moves to, so the scale stays the base's.
        starts = np.r_[
            True,
            (np.diff(merit[places]) != 0)
            | (np.diff(places) != 1) & (np.arange(1, len(order)) <= len(chosen)),
        ]
        values = np.full(len(table), np.nan)
        values[order[places]] = sign * _strictly_falling(merit[starts])[np.cumsum(starts) - 1]
        return Scores(values, base.ascending, {"base": name, "settled_ties": (tied + 1).tolist()}, exact=True)


def _strictly_falling(values: Floats) -> Floats:
    """Equal values are parted by the least that a float can be, or a tie would undo the new order."""
    steps = np.abs(values).view(np.int64) * np.sign(values).astype(np.int64) + np.arange(len(values))
    steps = np.maximum.accumulate(steps[::-1])[::-1] - np.arange(len(values))
    return np.asarray(np.abs(steps).view(np.float64) * np.sign(steps))
