"""Gives each distinct id a number, in the order in which they are met."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.cluster import local_threads

Codes = NDArray[np.int32]
Rows = NDArray[np.integer]

# Sorting is quicker than a hash table only for many rows with many distinct ids.
MIN_SORTED_ROWS = 5_000_000
MIN_DISTINCT_IN_SAMPLE = 5_000
SAMPLE_ROWS = 50_000
BLOCK_ROWS = 1_000_000
HASH_BITS = 64  # at most; the row's number takes the low bits of a key


class Block(NamedTuple):
    start: int  # its first row, counting through all the columns
    ids: pa.Array

    @property
    def stop(self) -> int:
        return self.start + len(self.ids)


def numbered(columns: Sequence[pa.Array]) -> tuple[Codes, pa.Array]:
    """Returns the numbers of the columns' ids, one column after another, and the distinct ids."""
    is_long = sum(map(len, columns)) >= MIN_SORTED_ROWS
    if is_long and pc.count_distinct(columns[-1][:SAMPLE_ROWS]).as_py() > MIN_DISTINCT_IN_SAMPLE:
        return _by_sorting(columns)
    encoded = pa.concat_arrays(columns).dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary


def _by_sorting(columns: Sequence[pa.Array]) -> tuple[Codes, pa.Array]:
    """Numbers ids by sorting their hashes.

    A hash table of a million ids misses the processor's cache at every row, and a sort does not.
    """
    blocks = _blocks(columns)
    codes, first_rows = _number_hashes(blocks)
    pieces = []
    for block in blocks:
        start, stop = np.searchsorted(first_rows, [block.start, block.stop])
        pieces.append(block.ids.take(first_rows[start:stop] - block.start))
    return _with_clashes_renumbered(blocks, codes=codes, ids=pa.concat_arrays(pieces), first_rows=first_rows)


def _blocks(columns: Sequence[pa.Array]) -> list[Block]:
    blocks = []
    rows_before = 0
    for column in columns:
        for start in range(0, len(column), BLOCK_ROWS):
            blocks.append(Block(rows_before + start, column[start : start + BLOCK_ROWS]))
        rows_before += len(column)
    return blocks


def _number_hashes(blocks: list[Block]) -> tuple[Codes, Rows]:
    """Returns the number of each row's hash, and the first row that has each number."""
    import duckdb

    # A key is a hash above a row's number, so that one sort brings each hash's rows together, in order.
    row_count = blocks[-1].stop
    row_bits = row_count.bit_length()
    keys = np.empty(row_count, np.uint64)
    with duckdb.connect() as database:
        for block in blocks:
            hashed = database.from_arrow(pa.table({"id": block.ids})).project("hash(id)").to_arrow_table()
            hashes = hashed[0].to_numpy() >> (64 - HASH_BITS)
            row_numbers = np.arange(block.start, block.stop, dtype=np.uint64)
            keys[block.start : block.stop] = (hashes << row_bits) | row_numbers
    keys.sort()
    rows = keys.astype(np.uint32)
    rows &= 2**row_bits - 1
    keys >>= row_bits
    run_starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    del keys

    first_rows = rows[run_starts]
    runs_as_met = np.argsort(first_rows)
    code_of_run = np.empty(len(run_starts), np.int32)
    code_of_run[runs_as_met] = np.arange(len(run_starts))
    codes = np.empty(row_count, np.int32)
    codes[rows] = np.repeat(code_of_run, np.diff(run_starts, append=row_count))
    return codes, first_rows[runs_as_met]


def _with_clashes_renumbered(
    blocks: list[Block], *, codes: Codes, ids: pa.Array, first_rows: Rows
) -> tuple[Codes, pa.Array]:
    """Checks every row, since two ids can share a hash, and gives new numbers to those that differ."""

    def find_clashes(block: Block) -> tuple[Rows, pa.Array]:
        differs = pc.not_equal(block.ids, ids.take(codes[block.start : block.stop]))
        rows = block.start + pc.indices_nonzero(differs).to_numpy().astype(np.int64)
        return rows, block.ids.filter(differs)

    clashes = list(local_threads().map(find_clashes, blocks))
    clashing_rows = np.concatenate([rows for rows, _ in clashes])
    if not len(clashing_rows):
        return codes, ids

    extra = pa.concat_arrays([clashing_ids for _, clashing_ids in clashes]).dictionary_encode()
    codes[clashing_rows] = len(ids) + extra.indices.to_numpy()
    _, first_clashes = np.unique(extra.indices, return_index=True)
    order = np.argsort(np.concatenate([first_rows, clashing_rows[first_clashes]]), kind="stable")
    all_ids = pa.concat_arrays([ids, extra.dictionary])
    return np.argsort(order).astype(np.int32)[codes], all_ids.take(order)
