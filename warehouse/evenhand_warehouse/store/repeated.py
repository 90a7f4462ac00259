"""A long column that is held as its few values, until it is written."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_warehouse.categories import is_categorical


@dataclass(frozen=True)
class Repeated:
    """The column `values.take(index)`, such as a person's gender in each of that person's rows.

    Unlike an Arrow dictionary, it declares nothing about categories, and many can share one index.

    Attributes:
        values: Each belongs to some row. They may be null, equal to one another, or declared categories.
        index: For each row, which of the values it has.
    """

    values: pa.Array
    index: NDArray[np.integer[Any]]

    @classmethod
    def of(cls, column: pa.Array) -> Self:
        """Holds a column as its distinct values."""
        codes = column.indices if is_categorical(column) else column
        encoded = codes.dictionary_encode(null_encoding="encode")
        values = encoded.dictionary
        if is_categorical(column):
            values = pa.DictionaryArray.from_arrays(values, column.dictionary, ordered=column.type.ordered)
        return cls(values, encoded.indices.to_numpy().astype(np.min_scalar_type(-len(values) - 1)))

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, rows: slice) -> pa.Array:
        return self.values.take(self.index[rows])

    @property
    def null_count(self) -> int:
        if not self.values.null_count:
            return 0
        is_null = self.values.is_null().to_numpy(zero_copy_only=False)
        return int(np.count_nonzero(is_null[self.index]))
