"""Lays out the tables that a run of ranked lists stores, a block of pools at a time."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.queries.log import Log, Ranking
from evenhand_pipeline.kinds.queries.pools import Block
from evenhand_pipeline.kinds.queries.relevance import mean_among, pairs_won
from evenhand_warehouse.kinds.queries.facts import ModelFacts
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.parts import Rows
from evenhand_warehouse.store.writing import ModelOutcomes


def tables_of(log: Log) -> dict[str, Rows]:
    """Returns the tables that all of a run's models share."""
    queries = pa.table({"pool": np.arange(len(log.pools), dtype=np.int32), "query": log.queries})
    unreturned = pa.schema({"pool": pa.int32(), "relevance": pa.float64()}).empty_table()
    if log.relevance:
        unreturned = pa.table(
            {"pool": log.relevance.unreturned_pool, "relevance": log.relevance.unreturned_grade}
        )
    return {"pools": _pool_rows(log), "queries": queries, "unreturned": unreturned}


def outcomes_of(log: Log, ranking: Ranking) -> ModelOutcomes:
    tied = ranking.positions.tied
    facts = ModelFacts(
        tied=int(np.count_nonzero(tied > 1)), unranked=int(np.count_nonzero(tied == 0)), base=ranking.base
    )
    return ModelOutcomes(
        label=ranking.label,
        method=ranking.method,
        table=(_model_rows(log, ranking, block) for block in log.pools.blocks()),
        parameters=ranking.parameters,
        facts=facts.stored(),
    )


def _pool_rows(log: Log) -> Iterator[pa.Table]:
    grades = log.relevance.of_row if log.relevance else None
    sets_so_far = 0
    for block in log.pools.blocks():
        pool = log.pools.of_row[block.rows]
        columns = {
            "pool": pool,
            "person": log.ids.index[block.rows].astype(np.int32),
            "pool_size": log.pools.sizes[pool],
            "relevance": _with_nulls(grades, block),
        }
        if log.relevance:
            peers = log.relevance.grades.peers(block.pool, log.relevance.of_row[block.rows])
            columns["peers"] = pa.array((peers + sets_so_far).astype(np.int32), mask=peers < 0)
            sets_so_far += int(peers.max()) + 1
        yield pa.table(columns)


def _model_rows(log: Log, ranking: Ranking, block: Block) -> pa.Table:
    rank = ranking.positions.rank[block.rows].astype(np.int32)
    first = ranking.positions.first[block.rows].astype(np.int32)
    tied = ranking.positions.tied[block.rows].astype(np.int32)
    is_unranked = rank == 0
    columns = {
        "score": _with_nulls(ranking.scores, block),
        "rank": pa.array(rank, mask=is_unranked),
        "first": pa.array(first, mask=is_unranked),
        "tied": pa.array(tied, mask=is_unranked),
        "ranked": np.bincount(block.pool, ~is_unranked).astype(np.int32)[block.pool],
    }
    if log.relevance:
        relevance = log.relevance.of_row[block.rows]
        won = pairs_won(block.pool, relevance, first)
        won_by_peers = mean_among(log.relevance.grades.peers(block.pool, relevance), won)
        columns["pairs_won"] = pa.array(won, from_pandas=True)
        columns["pairs_won_by_peers"] = pa.array(won_by_peers, from_pandas=True)
    return pa.table(columns)


def _with_nulls(values: Floats | None, block: Block) -> pa.Array:
    """Returns a block's part of a column, with null for NaN, and throughout if there is no such column."""
    if values is None:
        return pa.nulls(len(block.pool), pa.float64())
    return pa.array(values[block.rows], from_pandas=True)
