"""Says which rows of a log are the candidates of which query."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]

BLOCK_ROWS = 250_000
PERSON_BITS = 32


class Block(NamedTuple):
    """Some whole pools that follow one another.

    Attributes:
        rows: Which rows of the log they are.
        pools: Which of its pools they are.
        pool: The number of each of those rows' pool, counted from 0 in this block.
    """

    rows: slice
    pools: slice
    pool: Numbers


class Pools:
    """The pools of a log in which each query's rows are together.

    Attributes:
        of_row: The number of each row's pool. It starts at 0, and rises by 1 at each new query.
        sizes: How many candidates each pool has.
        starts: The first row of each pool, and last the number of rows.
    """

    def __init__(self, of_row: Numbers) -> None:
        self.of_row = of_row
        self.starts = np.searchsorted(of_row, np.arange(of_row[-1] + 2, dtype=np.int32))
        self.sizes = np.diff(self.starts).astype(np.int32)

    def __len__(self) -> int:
        return len(self.sizes)

    def blocks(self) -> Iterator[Block]:
        """Yields all the pools, a few at a time, so that work on them needs little memory."""
        firsts = np.unique(self.of_row[::BLOCK_ROWS]).tolist()
        for first, after in zip(firsts, [*firsts[1:], len(self)], strict=True):
            rows = slice(int(self.starts[first]), int(self.starts[after]))
            yield Block(rows, slice(first, after), self.of_row[rows] - first)

    def first_repeat(self, codes: NDArray[np.integer[Any]]) -> tuple[int, int] | None:
        """Returns the first two rows of one pool that have the same code, if any do."""
        for block in self.blocks():
            if rows := first_repeat(pair_keys(block.pool, codes[block.rows])):
                return block.rows.start + rows[0], block.rows.start + rows[1]
        return None


def pair_keys(pool: Numbers, person: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """Returns one number for each pair of a pool and a person, which sorts by both."""
    return (pool.astype(np.int64) << PERSON_BITS) | person


def first_repeat(keys: NDArray[np.int64]) -> tuple[int, int] | None:
    """Returns where the first key to come again was first met, and where it comes again."""
    if np.diff(np.sort(keys)).all():
        return None
    _, first_rows, key_numbers = np.unique(keys, return_index=True, return_inverse=True)
    first_met = first_rows[key_numbers]
    again = int(np.argmax(first_met != np.arange(len(keys))))
    return int(first_met[again]), again
