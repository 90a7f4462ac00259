"""What a regression is fitted on, in memory that grows with rows × terms, and not with their columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass(frozen=True)
class Number:
    """One column of numbers. It should be centred and of about unit size."""

    values: Floats

    @property
    def width(self) -> int:
        return 1

    def only(self, rows: Flags | Integers) -> Self:
        return type(self)(self.values[rows])


@dataclass(frozen=True)
class Category:
    """A column of noes and yeses for each of `width` levels. A row whose code is -1 is a no in all."""

    codes: Integers
    width: int

    def only(self, rows: Flags | Integers) -> Self:
        return type(self)(self.codes[rows], self.width)


Block = Number | Category


@dataclass(frozen=True)
class Design:
    """Blocks of columns. Of columns that repeat each other, a fit keeps the earlier.

    One category is absorbed: a fit compares rows only inside its levels, so that it may have any number of
    them, and stands for the intercept. Coefficients are in one array: those of its levels, then the others.

    Attributes:
        blocks: In order of precedence, but for the absorbed one, which comes before all.
        rows: How many there are.
        absorbed_at: The place of the absorbed block. With None, there is a plain intercept.
    """

    blocks: tuple[Block, ...]
    rows: int
    absorbed_at: int | None

    @classmethod
    def of(cls, blocks: Sequence[Block], rows: int) -> Self:
        """Absorbs the widest category in which every row has a level."""
        widths = {
            place: block.width
            for place, block in enumerate(blocks)
            if isinstance(block, Category) and (block.codes >= 0).all()
        }
        return cls(tuple(blocks), rows, max(widths, key=widths.__getitem__, default=None))

    def with_block(self, block: Block) -> Self:
        """Returns the same design with a last block, which is not absorbed."""
        return type(self)((*self.blocks, block), self.rows, self.absorbed_at)

    def only(self, rows: Flags) -> Self:
        """Returns some rows, with the same columns."""
        return type(self)(tuple(block.only(rows) for block in self.blocks), int(rows.sum()), self.absorbed_at)

    @cached_property
    def absorbed(self) -> Category:
        if self.absorbed_at is None:
            return Category(np.zeros(self.rows, np.int64), 1)
        block = self.blocks[self.absorbed_at]
        assert isinstance(block, Category)
        return block

    @property
    def width(self) -> int:
        """The number of coefficients."""
        return self.absorbed.width + sum(block.width for block in self._others)

    def columns_of(self, place: int) -> slice:
        """Returns where the coefficients of one block are."""
        place %= len(self.blocks)
        if place == self.absorbed_at:
            return slice(0, self.absorbed.width)
        before = [block for index, block in enumerate(self.blocks[:place]) if index != self.absorbed_at]
        start = self.absorbed.width + sum(block.width for block in before)
        return slice(start, start + self.blocks[place].width)

    @cached_property
    def others(self) -> sparse.csr_array:
        """The columns that are not absorbed. Each row holds one entry for each block."""
        blocks = self._others
        values = np.ones((self.rows, len(blocks)))
        columns = np.zeros((self.rows, len(blocks)), np.int32)
        start = 0
        for place, block in enumerate(blocks):
            if isinstance(block, Number):
                values[:, place] = block.values
                columns[:, place] = start
            else:
                values[:, place] = block.codes >= 0
                columns[:, place] = start + np.maximum(block.codes, 0)
            start += block.width
        first_entries = np.arange(self.rows + 1) * len(blocks)
        return sparse.csr_array((values.ravel(), columns.ravel(), first_entries), shape=(self.rows, start))

    def times(self, coefficients: Floats) -> Floats:
        """Returns each row's sum of its columns times these."""
        levels = self.absorbed.width
        sums: Floats = coefficients[:levels][self.absorbed.codes] + self.others @ coefficients[levels:]
        return sums

    def totals(self, values: Floats) -> Floats:
        """Returns each column's sum over the rows, of its entry times these."""
        by_level = np.bincount(self.absorbed.codes, values, self.absorbed.width)
        return np.concatenate([by_level, values @ self.others])

    @property
    def _others(self) -> list[Block]:
        return [block for place, block in enumerate(self.blocks) if place != self.absorbed_at and block.width]
