"""DetGreedy, for each query."""

from evenhand_pipeline.kinds.queries.models.reranker import Choice, Chooser, Reranker
from evenhand_pipeline.reranking.detgreedy import detgreedy


class DetGreedy(Reranker):
    """Gives each place to the best candidate of the groups that are short of their share of the pool.

    Geyik, Ambler and Kenthapadi, 2019.
    """

    def chooser(self) -> Chooser:
        return lambda lists: Choice(detgreedy(lists))
