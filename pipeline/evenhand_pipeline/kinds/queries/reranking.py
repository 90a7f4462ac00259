"""Runs re-rankers on each query of a log."""

from collections.abc import Sequence

import numpy as np

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.queries.log import Log, Ranking
from evenhand_pipeline.kinds.queries.pools import Block
from evenhand_pipeline.kinds.queries.positions import Positions
from evenhand_pipeline.kinds.queries.remedies import Remedy
from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted


def with_remedies(log: Log, remedies: Sequence[Remedy]) -> list[Ranking]:
    """Returns the log's own rankings, and then each remedy's, which a later one may take as its base."""
    rankings = {ranking.label: ranking for ranking in log.rankings}
    for remedy in remedies:
        base = rankings[remedy.base_in(log, list(rankings))]
        rankings[remedy.label] = Ranking(
            label=remedy.label,
            positions=_rerank(log, remedy, base),
            method=remedy.method,
            parameters=remedy.reranker.model_dump(mode="json") | {"base": base.label},
            base=base.label,
        )
    return list(rankings.values())


def _rerank(log: Log, remedy: Remedy, base: Ranking) -> Positions:
    groups = remedy.groups_in(log)
    choose = remedy.reranker.chooser()
    before = base.positions
    rank, first, tied = np.zeros((3, len(groups)), before.rank.dtype)
    troubled = 0
    with_ties = 0
    for block in log.pools.blocks():
        progress.report(f"Re-ranking by {remedy.label}", block.rows.start / len(groups))
        rows = _rows_in_order(log, block, before)
        lists = Lists(
            groups[rows],
            sizes=log.pools.sizes[block.pools].astype(np.int64),
            ranked=np.bincount(block.pool, before.rank[rows] > 0).astype(np.int64),
            k=remedy.reranker.k,
        )
        choice = choose(lists)
        troubled += choice.troubled
        with_ties += len(np.unique(lists.list_of[lists.is_wanted][before.tied[rows[choice.places]] > 1]))

        rows = rows[lists.starting_with(choice.places)]
        rank[rows], first[rows], tied[rows] = _places(
            lists, first_in_base=before.first[rows].astype(np.int64)
        )

    if troubled and (note := remedy.reranker.trouble(remedy.label, counted(troubled, "query", "queries"))):
        log.notes.add(note.text, advice=note.advice)
    if with_ties:
        log.notes.add(
            f"In {counted(with_ties, 'query', 'queries')}, {remedy.label} chose among candidates who are"
            f" tied in {base.label}, and took them in a random order. Ties below its top"
            f" {remedy.reranker.k:,} are kept."
        )
    if before.rank.min() == 0:
        log.notes.add(
            f"{remedy.label} moves up nobody whom {base.label} left unranked, so a group may stay short of"
            " its share of a pool."
        )
    return Positions(rank, first, tied)


def _rows_in_order(log: Log, block: Block, positions: Positions) -> Integers:
    """Returns the rows of each of a block's pools from its best, with the unranked last."""
    rows = np.arange(block.rows.start, block.rows.stop)
    rank = positions.rank[block.rows].astype(np.int64)
    is_ranked = rank > 0
    places = log.pools.starts[log.pools.of_row[rows]] - block.rows.start + rank - 1
    in_order = np.full(len(rows), -1)
    in_order[places[is_ranked]] = rows[is_ranked]
    in_order[in_order < 0] = rows[~is_ranked]
    return in_order


def _places(lists: Lists, first_in_base: Integers) -> Integers:
    """Returns the rank, the first rank of the tie and its size at each place, once lists are re-ranked.

    A chosen candidate has a place alone, since to share one could undo what it was chosen for.

    Args:
        lists: Their shapes, which re-ranking leaves as they were.
        first_in_base: For the candidate who is now at each place, the first rank of their tie in the base.
    """
    follows_a_chosen_one = lists.rank <= lists.wanted[lists.list_of] + 1
    starts_a_tie = follows_a_chosen_one | (first_in_base != np.roll(first_in_base, 1))
    tie = np.cumsum(starts_a_tie) - 1
    places = np.array([lists.rank, lists.rank[starts_a_tie][tie], np.bincount(tie)[tie]])
    places[:, ~lists.is_ranked] = 0
    return places
