"""What a total, less the groups that are shown, would tell where people recur or compete inside pools.

A pool's places are no secret. So groups that share no pool with the others have a total of their own, as
those of one job do, and whoever a filter leaves out of other pools is no cover for them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass(frozen=True)
class Remainders:
    """A *block* is shown groups that share a total, and its *remainder* the other rows that count toward it.

    Attributes:
        outcomes: Everyone's outcomes.
        cells: All the groups.
        min_people: The fewest people whose outcomes may be told.
    """

    outcomes: Outcomes
    cells: Cells
    min_people: int

    def exposed(self, hidden: Flags, hidden_sql: str) -> list[Flags]:
        """Returns the groups of each block whose remainder is of too few people, or all fared alike.

        Args:
            hidden: The groups that are hidden.
            hidden_sql: A condition that is true of their rows.
        """
        if not hidden.any() and not self._filter_leaves_a_remainder:
            return []
        by_pool = self._not_shown(hidden_sql or "false")
        if not by_pool.num_rows:
            return []
        pools = np.asarray(by_pool["its_pool"], np.int64)
        block_of_group, block_of_pool = self._blocks(hidden, last_pool=int(pools.max()))
        block = block_of_pool[pools]

        def by_block(column: str) -> Floats:
            values = np.asarray(by_pool[column].fill_null(0), float)
            return np.bincount(block, values, block_of_group.max() + 1).astype(float)

        rows = by_block("size")
        people = rows
        if self.outcomes.member:
            people = _distinct_members(by_pool["members"], block, blocks=len(rows))
        is_exposed = (rows > 0) & (people < self.min_people)
        for number in range(len(self.outcomes.known_totals)):
            total = by_block(f"total{number}")
            tells_of_each = np.isclose(total, 0) | np.isclose(total, rows, rtol=1e-9)
            is_exposed |= (by_block("hidden") > 0) & tells_of_each
        shown_blocks = np.unique(block_of_group[~hidden])
        return [block_of_group == number for number in shown_blocks[is_exposed[shown_blocks]]]

    @property
    def _filter_leaves_a_remainder(self) -> bool:
        outcomes = self.outcomes
        return bool(outcomes.known_totals and outcomes.question.where and not outcomes.has_whole_pools)

    @property
    def _pool_sql(self) -> str:
        """Where no pool's total is known, all rows are taken for one pool."""
        if self.outcomes.pool and self.outcomes.known_totals:
            return self.outcomes.pool
        return "0"

    def _not_shown(self, hidden_sql: str) -> pa.Table:
        """Returns the totals of each pool's rows that are hidden, or left out of a total that is known."""
        outcomes = self.outcomes
        is_kept = f"coalesce({outcomes.condition}, false)"
        is_hidden = f"({is_kept} AND coalesce({hidden_sql}, false))"
        condition = is_hidden
        if self._filter_leaves_a_remainder:
            condition += f" OR NOT {is_kept}"
        columns = [f"{self._pool_sql} AS its_pool", "count(*) AS size", f"count_if({is_hidden}) AS hidden"]
        for number, measure in enumerate(outcomes.known_totals):
            columns.append(f"sum(({measure.value})::DOUBLE) AS total{number}")
        if outcomes.member:  # any more would not change whether there are enough
            enough = min(self.min_people, outcomes.size)
            columns.append(f"list(DISTINCT {outcomes.member})[:{enough}] AS members")
        return outcomes.run.query(
            f"SELECT {', '.join(columns)} FROM ({outcomes.everyone}) WHERE {condition} GROUP BY ALL"
        )

    def _blocks(self, hidden: Flags, *, last_pool: int) -> tuple[Integers, Integers]:
        """Returns the block of each group and of each pool. A shown group joins all of its pools in one."""
        group, pool = self._groups_in_pools
        is_shown = ~hidden[group]
        groups = len(hidden)
        nodes = groups + max(last_pool, int(pool.max())) + 1
        links = (np.ones(is_shown.sum()), (group[is_shown], groups + pool[is_shown]))
        _, blocks = connected_components(sparse.csr_array(links, shape=(nodes, nodes)), directed=False)
        return blocks[:groups], blocks[groups:]

    @cached_property
    def _groups_in_pools(self) -> tuple[Integers, Integers]:
        """Each group and pool that have a row in common."""
        pairs = self.outcomes.select(
            f"DISTINCT {key_columns(self.cells.partitions)}, {self._pool_sql} AS its_pool"
        )
        return self.cells.locate(pairs), np.asarray(pairs["its_pool"], np.int64)


def _distinct_members(members: pa.ChunkedArray, block: Integers, *, blocks: int) -> Floats:
    """Returns how many members each block has, given the list and the block of each pool."""
    lists = members.combine_chunks()
    its_block = block[pc.list_parent_indices(lists).to_numpy()]
    pairs = pa.table({"block": its_block, "member": lists.flatten()})
    distinct = pairs.group_by(["block", "member"]).aggregate([])
    counts = np.bincount(distinct["block"].to_numpy(), minlength=blocks)
    return counts.astype(float)
