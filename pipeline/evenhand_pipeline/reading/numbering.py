"""Gives each distinct id a number, in the order in which they are met."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.cluster import local_threads

SORTED_FROM = 5_000_000
BLOCK = 1_000_000
HASH_BITS = 64  # at most; the row's number takes the low bits of a key


def numbered(columns: Sequence[pa.Array]) -> tuple[NDArray[np.int32], pa.Array]:
    """The numbers of the columns' ids, one column after another, and the distinct ids."""
    if sum(map(len, columns)) >= SORTED_FROM and pc.count_distinct(columns[-1][:50_000]).as_py() > 5_000:
        return _by_sorting(columns)
    encoded = pa.concat_arrays(columns).dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary


def _by_sorting(columns: Sequence[pa.Array]) -> tuple[NDArray[np.int32], pa.Array]:
    """A table of a million ids misses the processor's cache at every row. A sort of their hashes does not."""
    import duckdb

    blocks = [column[start : start + BLOCK] for column in columns for start in range(0, len(column), BLOCK)]
    starts = np.cumsum([0, *map(len, blocks)])
    bits, keys = int(starts[-1]).bit_length(), np.empty(starts[-1], np.uint64)
    with duckdb.connect() as database:
        for block, start in zip(blocks, starts, strict=False):
            hashes = database.from_arrow(pa.table({"id": block})).project("hash(id)").to_arrow_table()[0]
            rows = np.arange(start, start + len(block), dtype=np.uint64)
            keys[start : start + len(block)] = hashes.to_numpy() >> (64 - HASH_BITS) << bits | rows
    keys.sort()
    places = keys.astype(np.uint32)
    places &= 2**bits - 1
    keys >>= bits
    heads = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    del keys
    firsts = places[heads]
    order, number = np.argsort(firsts), np.empty(len(heads), np.int32)
    number[order] = np.arange(len(heads))
    codes = np.empty(len(places), np.int32)
    codes[places] = np.repeat(number, np.diff(heads, append=len(places)))
    met = np.split(firsts[order], np.searchsorted(firsts[order], starts[1:-1]))
    ids = pa.concat_arrays(
        [b.take(rows - start) for b, rows, start in zip(blocks, met, starts, strict=False)]
    )

    def clashes(block: pa.Array, start: int) -> tuple[NDArray[np.int64], pa.Array]:
        differ = pc.not_equal(block, ids.take(codes[start : start + len(block)]))
        return start + pc.indices_nonzero(differ).to_numpy().astype(np.int64), block.filter(differ)

    # Two ids can share a hash, so every row is checked, and those that differ are numbered anew.
    wrong, others = zip(*local_threads().map(clashes, blocks, starts), strict=True)
    if not len(extra := pa.concat_arrays(others).dictionary_encode()):
        return codes, ids
    rows = np.concatenate(wrong)
    codes[rows] = len(ids) + extra.indices.to_numpy()
    order = np.argsort(
        np.r_[firsts[order], rows[np.unique(extra.indices, return_index=True)[1]]], kind="stable"
    )
    return np.argsort(order).astype(np.int32)[codes], pa.concat_arrays([ids, extra.dictionary]).take(order)
