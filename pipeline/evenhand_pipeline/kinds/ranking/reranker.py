"""What the re-rankers share: they choose the first k of a base's order, and leave the rest as it was."""

from abc import abstractmethod

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking.positions import positions
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.reranking.lists import MAX_K
from evenhand_warehouse.kinds.ranking.facts import MethodFacts
from evenhand_warehouse.statistics.tally import Floats, Integers


class Reranker(Ranker):
    """A model that changes the order of another's first nodes. A place is an index into that base's order."""

    base: str | None = Field(None, description="what it re-ranks; else the first scores column, or pagerank")
    k: int = Field(100, ge=1, le=MAX_K, description="how far down it re-ranks")

    @abstractmethod
    def choose(self, context: Context, order: Integers, k: int) -> Integers:
        """Returns the new first k, as places in `order`, which lists the nodes from the base's best."""

    def score(self, context: Context) -> Scores:
        base_name = self.base or next(iter(context.network.scores), "pagerank")
        base = context.scores_of(base_name)
        table = positions(base)
        ranked = len(table) - table["rank"].null_count
        order = np.argsort(table["rank"].to_numpy())[:ranked]
        chosen = self.choose(context, order, min(self.k, ranked))
        places = np.concatenate([chosen, np.delete(np.arange(ranked), chosen)])

        sign = -1 if base.ascending else 1
        merit = sign * table["score"].to_numpy()[order] + 0.0  # higher is better, and -0 is 0
        values = np.full(len(table), np.nan)
        values[order[places]] = sign * _merit_in_new_order(merit, places, len(chosen))

        tied_in_base = table["tied"].to_numpy()[order[chosen]] > 1
        settled_ranks = np.flatnonzero(tied_in_base) + 1
        facts = MethodFacts(base=base_name, settled_ties=settled_ranks.tolist())
        return Scores(values, ascending=base.ascending, exact=True, facts=facts)


def _merit_in_new_order(merit: Floats, places: Integers, k: int) -> Floats:
    """Gives each node the merit of the place that it moves to, so that the scale stays the base's.

    Nodes that were tied stay tied, unless the re-ranking of the first k parted them.

    Args:
        merit: At each of the base's places, from the highest down.
        places: The base's places, in their new order.
        k: How many of those the re-ranker chose.
    """
    merit_differs = np.diff(merit[places]) != 0
    were_not_neighbours = np.diff(places) != 1
    follows_a_chosen_node = np.arange(1, len(places)) <= k
    parted = merit_differs | (were_not_neighbours & follows_a_chosen_node)
    starts_a_tie = np.concatenate([[True], parted])
    tie = np.cumsum(starts_a_tie) - 1
    return np.asarray(_strictly_falling(merit[starts_a_tie])[tie])


def _strictly_falling(values: Floats) -> Floats:
    """Parts equal values by the least that a float can be, since a tie would undo the new order."""
    # Read as integers, the bits of floats are in the floats' order, and neighbours differ by 1.
    as_integers = np.abs(values).view(np.int64) * np.sign(values).astype(np.int64)
    # Integers fall strictly exactly when, with its index added to each, they never rise.
    index = np.arange(len(values))
    never_rising = np.maximum.accumulate((as_integers + index)[::-1])[::-1]
    falling = never_rising - index
    return np.asarray(np.abs(falling).view(np.float64) * np.sign(falling))
