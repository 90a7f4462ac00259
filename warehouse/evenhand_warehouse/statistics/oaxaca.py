"""The two-fold Oaxaca–Blinder decomposition, pooled, with a term for the group (Jann, 2008).

A part is the difference between the two sides' means of some columns, times their coefficients. Both are
estimates, so its error is that of the sum of their influence functions, each taken by the jackknife.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from evenhand_warehouse.statistics.design import Category, Design
from evenhand_warehouse.statistics.jackknife import FULL_LEVERAGE
from evenhand_warehouse.statistics.least_squares import ROUNDING, LeastSquares
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

NOT_REPRODUCED = 1e-6  # columns are of about unit size


class Share(NamedTuple):
    """Some of a gap, and its standard error.

    Attributes:
        is_determined: False if columns repeat each other, so that another order of them would change it.
    """

    value: float
    error: float
    is_determined: bool = True


@dataclass(frozen=True)
class Oaxaca:
    """A group's mean less that of the other rows.

    Attributes:
        fit: Of the outcome on the controls, and last on a term for the group.
        in_group: The group's rows. The others are the reference's.
    """

    fit: LeastSquares
    in_group: Flags

    @classmethod
    def of(
        cls, controls: Design, outcome: Floats, *, in_group: Flags, weights: Floats, person: Integers | None
    ) -> Self:
        term = Category(np.where(in_group, 0, -1), 1)
        return cls(LeastSquares(controls.with_block(term), outcome, weights, person), in_group)

    @property
    def is_possible(self) -> bool:
        """False if the controls give the group away, so that any split would fit as well as another."""
        return bool(self.fit.equations.kept[-1])

    @property
    def rests_on_one(self) -> bool:
        """Whether one person decides what is left, so that its error cannot be known."""
        return self.fit.rests_on_one(self.fit.pull(self._term))

    @property
    def means(self) -> tuple[float, float]:
        """The group's mean and the reference's."""
        own, other = (float(shares @ self.fit.outcome) for shares in self._shares)
        return own, other

    @property
    def freedom_of_the_difference(self) -> float:
        """That of the side with fewer people, by Kish's count, which is never more than Welch's."""
        return min(self.effective_people) - 1

    @cached_property
    def freedom(self) -> float:
        """The degrees of freedom of what is left, which serve for the parts too."""
        return self.fit.spread(self._term).freedom

    @property
    def effective_people(self) -> tuple[float, float]:
        """How many people of equal weight each side is worth."""
        own, other = (float(1 / (self.fit.by_person(shares) ** 2).sum()) for shares in self._shares)
        return own, other

    def difference(self) -> Share:
        own, other = self.means
        return self._share(own - other, self._influence_of_means(self.fit.outcome))

    def unexplained(self) -> Share:
        influence = self.fit.by_person(self.fit.influence(self._term))
        return self._share(float(self.fit.coefficients[-1]), influence)

    def part(self, blocks: Sequence[int]) -> Share:
        """Returns how much of the gap these blocks of the controls account for."""
        fit = self.fit
        chosen = np.zeros(fit.design.width, bool)
        for block in blocks:
            chosen[fit.design.columns_of(block)] = True
        gaps = np.where(chosen, self._gaps_in_columns, 0)
        contributions = fit.design.times(np.where(chosen, fit.coefficients, 0))

        pull = fit.pull(gaps)
        of_coefficients = fit.by_person(pull * fit.residuals_when_left_out)
        share = self._share(
            float(gaps @ fit.coefficients), of_coefficients + self._influence_of_means(contributions)
        )
        # A sum of coefficients is determined just when some weighting of the rows gives those columns' gaps.
        is_determined = np.abs(fit.design.totals(pull) - gaps).max() < NOT_REPRODUCED
        return share._replace(is_determined=bool(is_determined))

    @cached_property
    def _term(self) -> Floats:
        term = np.zeros(self.fit.design.width)
        term[-1] = 1
        return term

    @cached_property
    def _shares(self) -> tuple[Floats, Floats]:
        """Each row's share of the group's weight, and of the reference's."""
        own = self.fit.weights * self.in_group
        other = self.fit.weights * ~self.in_group
        return own / own.sum(), other / other.sum()

    @cached_property
    def _gaps_in_columns(self) -> Floats:
        own, other = self._shares
        return self.fit.design.totals(own - other)

    def _influence_of_means(self, values: Floats) -> Floats:
        """Returns how far the difference between the sides' means of these would fall without each person."""
        falls = []
        for shares in self._shares:
            own_share = self.fit.by_person(shares)
            deviation = self.fit.by_person(shares * (values - shares @ values))
            falls.append(deviation / np.maximum(1 - own_share, 1 - FULL_LEVERAGE))
        return falls[0] - falls[1]

    def _share(self, value: float, influence: Floats) -> Share:
        """Where nothing varies, rounding must not pass for a part that is more than chance."""
        error = float(np.sqrt(influence @ influence))
        noise = ROUNDING * self.fit.scale
        return Share(value if abs(value) > noise else 0.0, error if error > noise else 0.0)
