"""Quartile bands: everyone in order of a value, cut into four parts of equal weight.

Those who are tied at a cut are shared between the bands in proportion, so the order of the rows decides
nothing.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.statistics.quantiles import ROUNDING, Distribution
from evenhand_warehouse.store.run import Run

CUTS = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Bands:
    """Where the bands part. All is empty if nobody has a value.

    Attributes:
        cuts: The three quartiles.
        tied_above: The share of those with that very value who go above each cut.
    """

    cuts: tuple[float, ...] = ()
    tied_above: tuple[float, ...] = ()

    @classmethod
    def of(cls, rows: Observations, value: str) -> "Bands":
        """Cuts those whom a question keeps by `value`, which is SQL. Null leaves a row out."""
        return cls.of_query(rows.run, rows.sql(f"{value} AS its_value, {rows.weight or 1} AS its_weight"))

    @classmethod
    def of_query(cls, run: Run, sql: str) -> "Bands":
        """Cuts the rows of a query, whose columns are `its_value` and `its_weight`."""

        def cut() -> "Bands":
            table = run.query(f"FROM ({sql}) WHERE its_value IS NOT NULL AND its_weight > 0")
            values = np.asarray(table["its_value"], float)
            order = np.argsort(values)
            weights = np.asarray(table["its_weight"], float)
            return cls._of_distribution(Distribution.of_sorted(values[order], weights[order]))

        return run.remember(("bands", sql), cut)

    @classmethod
    def _of_distribution(cls, everyone: Distribution) -> Self:
        if not len(everyone.values):
            return cls()
        places = [everyone.place_of(share) for share in CUTS]
        beyond = everyone.reached[places] - CUTS
        tied_above = np.where(beyond > ROUNDING, beyond / everyone.shares[places], 0)
        return cls(tuple(map(everyone.quantile, CUTS)), tuple(tied_above.tolist()))

    def shares_sql(self, value: str) -> list[str]:
        """Returns for each band, the lowest first, SQL for how much of a row is in it, from 0 to 1."""
        if not self.cuts:
            return ["NULL::DOUBLE"] * (len(CUTS) + 1)
        above = ["1"]
        for cut, tied_above in zip(self.cuts, self.tied_above, strict=True):
            at = quoting.number(cut)
            above.append(
                f"CASE WHEN ({value}) > {at} THEN 1 WHEN ({value}) < {at} THEN 0"
                f" WHEN ({value}) = {at} THEN {quoting.number(tied_above)} END"
            )
        above.append("0")
        return [f"({lower} - {upper})" for lower, upper in pairwise(above)]
