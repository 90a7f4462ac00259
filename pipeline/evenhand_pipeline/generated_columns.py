"""Columns of made-up values, for the generators."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def drawn(random: np.random.Generator, shares: Mapping[str, float], count: int) -> pa.Array:
    """Returns `count` values, each drawn with the chance that `shares` gives it."""
    return pa.array(list(shares)).take(random.choice(len(shares), count, p=list(shares.values())))


def numbered(letter: str, count: int) -> pa.Array:
    """Returns names like p001, p002 and so on."""
    numbers = pa.array(np.arange(1, count + 1)).cast(pa.string())
    return pc.binary_join_element_wise(letter, pc.utf8_lpad(numbers, len(str(count)), "0"), "")
