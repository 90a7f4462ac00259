"""How many independent values a mean is worth, where one person can give it several.

The variance of each mean comes from the cluster jackknife (CR3), and becomes the number of independent values
that would be as precise, after Korn and Graubard (1998). The methods for independent values then apply.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import NOISE, Floats, Integers, Tally, divide

ROUNDING = 1e-9  # two sizes or shares that differ by less than this share are equal


@dataclass(frozen=True)
class Shares:
    """How the weight of some means is shared among people. There is an entry for each person in each mean.

    Attributes:
        mean: The number of the mean that each entry is in.
        means: How many there are.
        share: The person's share of that mean's weight.
        squares: The sum of the squares of the shares of the person's values, one by one.
    """

    mean: Integers
    means: int
    share: Floats
    squares: Floats

    def add(self, values: Floats) -> Floats:
        """Returns the sum of the entries' values for each mean."""
        return np.bincount(self.mean, values, self.means).astype(float)

    @cached_property
    def if_all_alike(self) -> Floats:
        """The effective size if each person's values were all the same: Kish's number of people."""
        return np.nan_to_num(divide(1, self.add(self.share**2)))

    @cached_property
    def if_independent(self) -> Floats:
        """The effective size if it made no difference whose a value is: Kish's number of values."""
        return np.nan_to_num(divide(1, self.add(self.squares)))

    @property
    def largest(self) -> Floats:
        """The largest share that one person has of each mean."""
        largest = np.zeros(self.means)
        np.maximum.at(largest, self.mean, self.share)
        return largest

    @cached_property
    def left_out(self) -> Floats:
        """1 over the share that is left without each person, or 0 where nobody else is left."""
        rest = 1 - self.share
        return np.where(rest > ROUNDING, divide(1, rest), 0)

    def freedom(self) -> Floats:
        """Returns Bell and McCaffrey's (2002) degrees of freedom of the jackknife's variance.

        They are tr(M)² / tr(M²), where M is the covariance of the moves that leaving each person out makes,
        were all values independent. For a mean, M is a diagonal matrix less one of rank two.
        """
        add = self.add
        share = self.share
        scale = self.left_out**2
        offset = self.squares - share * add(self.squares)[self.mean] / 2
        shared = add(scale * share * offset)
        trace = add(scale * self.squares) - 2 * shared
        trace_of_square = add(scale**2 * self.squares * (self.squares - 4 * share * offset))
        trace_of_square += 2 * shared**2 + 2 * add(scale * share**2) * add(scale * offset**2)
        return np.fmax(divide(trace**2, trace_of_square), 1)

    def allowing_for_few(self, size: Floats) -> Floats:
        """Lowers sizes: a variance that rests on few people widens an interval as Student's t does."""
        of_so_many = special.stdtrit(np.maximum(size - 1, 1), ALPHA / 2)
        of_so_few = special.stdtrit(self.freedom(), ALPHA / 2)
        return np.asarray(size * np.minimum(of_so_many / of_so_few, 1) ** 2)

    def effective_sizes(self, *, observed: Floats, likeness: Floats) -> Floats:
        """Returns each mean's effective size, which is never more than if its values were independent.

        Args:
            observed: The size that the spread among people implies, or NaN where nothing varies.
            likeness: The correlation of one person's values. The size that it implies is a second limit,
                since the spread says too little where a rare outcome has missed all who have many values.
        """
        by_likeness = divide(
            1, divide(likeness, self.if_all_alike) + divide(1 - likeness, self.if_independent)
        )
        size = np.nan_to_num(np.fmin(observed, by_likeness))

        # That each person's values are all the same is the worst case, which takes no estimating.
        size = np.maximum(self.allowing_for_few(size), np.minimum(size, self.if_all_alike))
        return np.where(size > self.if_independent * (1 - ROUNDING), self.if_independent, size)


@dataclass(frozen=True)
class PersonTotals:
    """One measure's totals for each person in each cell in which they have rows. A row has x, and a weight w.

    Attributes:
        person: The number of each entry's person.
        cell: The number of its cell.
        total: The sum of w·x.
        weight: The sum of w, which is 0 if none of the rows has a value.
        weight_squares: The sum of w².
        of_cells: The cells' own totals.
        is_a_rate: Whether each x is a yes or a no.
    """

    person: Integers
    cell: Integers
    total: Floats
    weight: Floats
    weight_squares: Floats
    of_cells: Tally
    is_a_rate: bool

    @cached_property
    def shares(self) -> Shares:
        per_weight = np.nan_to_num(divide(1, self.of_cells.weight))[self.cell]
        return Shares(
            mean=self.cell,
            means=len(self.of_cells.count),
            share=self.weight * per_weight,
            squares=self.weight_squares * per_weight**2,
        )

    @cached_property
    def residuals(self) -> Floats:
        """Each entry's total, less what it would be at its cell's mean."""
        varies = self._spread > 0
        return (self.total - self.weight * np.nan_to_num(self.of_cells.mean)[self.cell]) * varies[self.cell]

    @property
    def people(self) -> Floats:
        """How many have a value in each cell."""
        return self.shares.add((self.weight > 0).astype(float))

    def jackknife_variance(self) -> Floats:
        """Returns the variance of each cell's mean, from how far it moves as each person is left out."""
        moves = self.residuals * self.shares.left_out
        # The usual (n − 1) / n, with Kish's number of people, so that it holds for unequal shares too.
        correction = 1 - divide(1, self.shares.if_all_alike)
        return divide(self.shares.add(moves**2) * correction, self.of_cells.weight**2)

    def observed_sizes(self) -> Floats:
        """Returns how many independent values give each mean that variance. NaN where nothing varies."""
        variance_of_values = divide(self._spread, self.of_cells.weight)
        # The mean of n independent values has their variance over n − 1.
        return 1 + divide(variance_of_values, self.jackknife_variance())

    def effective_sizes(self) -> Floats:
        """Returns how many independent values each cell is worth."""
        shares = self.shares
        between_people = shares.add(np.nan_to_num(divide(self.residuals**2, self.weight)))
        freedom = shares.add(np.nan_to_num(self.weight - divide(self.weight_squares, self.weight)))
        within_people = divide(np.maximum(self._spread - between_people, 0), freedom)
        likeness = likeness_of(within_people, self.of_cells.variance)
        if self.is_a_rate:
            likeness = likeness_of_a_rate(likeness, self.of_cells.mean, rows=self.of_cells.effective)
        return shares.effective_sizes(observed=self.observed_sizes(), likeness=likeness)

    @cached_property
    def _spread(self) -> Floats:
        """The weighted sum of squares about each cell's mean, without what rounding leaves."""
        tally = self.of_cells
        spread = np.nan_to_num(tally.squares - tally.total * tally.mean)
        return np.where(spread < NOISE**2 * tally.squares, 0, spread)


def likeness_of(within_people: Floats, overall: Floats) -> Floats:
    """Returns the correlation of one person's values, from two variances. It is 1 where they cannot tell."""
    return np.clip(np.nan_to_num(1 - divide(within_people, overall), nan=1), 0, 1)


def likeness_of_a_rate(likeness: Floats, rate: Floats, *, rows: Floats) -> Floats:
    """Returns that correlation with one more yes, or no if those are rarer, of a person whose rows all agree.

    A few scattered yeses look independent, just when a small group has missed the people who get many.
    """
    rarer = rows * np.nan_to_num(np.clip(np.minimum(rate, 1 - rate), 0, 1))
    return np.asarray((rarer * likeness + 1) / (rarer + 1))


def worth(tally: Tally, sizes: Floats) -> Tally:
    """Returns the same totals as if they were of so many independent values. No size is raised."""
    is_less = (sizes > 0) & (sizes < tally.effective * (1 - ROUNDING))
    # One person shows no spread, and rounding must not give them a sliver of a degree of freedom.
    sizes = np.where(sizes < 1 + ROUNDING, 1 - ROUNDING, sizes)
    return replace(tally, weight_squares=np.where(is_less, tally.weight**2 / sizes, tally.weight_squares))


def worth_of_amounts(tally: Tally, sizes: Floats) -> Tally:
    """Returns the same for amounts. A size between 1 and 2 becomes 2, with values that spread further.

    The mean keeps its variance, and Student's t one degree of freedom: with a fraction of one it is absurd.
    """
    is_too_few = (sizes > 1 + ROUNDING) & (sizes < 2) & (tally.effective >= 2)
    about_the_mean = tally.total * tally.mean
    wider = about_the_mean + divide(tally.squares - about_the_mean, sizes - 1)
    tally = replace(tally, squares=np.where(is_too_few, wider, tally.squares))
    return worth(tally, np.where(is_too_few, 2, sizes))
