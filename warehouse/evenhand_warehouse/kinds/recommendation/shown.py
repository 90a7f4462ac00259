"""What the lists show of some groups of items, against the catalogue and against demand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from scipy import special

from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.recommendation.side_attributes import NOBODY, Parts
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.store.manifest import Model
from evenhand_warehouse.store.run import Run


def with_tables(stored: Run, model: Model, condition: str) -> str:
    """SQL for the `catalogue`, and what was `shown` to and `chosen` by the users who meet a condition."""
    scan = stored.scan
    manifest = stored.manifest
    return f"""
        WITH users AS (
            SELECT subject FROM (
                FROM {scan("subjects")} POSITIONAL JOIN {scan(model.file)}
                POSITIONAL JOIN range({manifest.subjects}) r(subject)
            ) WHERE ndcg IS NOT NULL AND {condition}
        ),
        catalogue AS (FROM {scan("items")} WHERE item_row < {RunFacts.of(manifest).items}),
        shown AS (
            SELECT subject, item_row, 1 / log2(1 + rank) AS exposure FROM {scan(ModelFacts.of(model).lists)}
            SEMI JOIN users USING (subject) SEMI JOIN catalogue USING (item_row) WHERE NOT repeated
        ),
        chosen AS (FROM {scan("history")} SEMI JOIN users USING (subject))
    """


@dataclass(frozen=True)
class Shown:
    """Sums for each group of items. A user's *own* exposure is what their list gives that group.

    The last entry of each array is for the rest of the catalogue, so that a share is of all of it.
    """

    items: Floats
    catalogue: Floats  # like `items`, but with an item in several groups shared out
    listed: Floats  # the items that are in anyone's list
    demand: Floats
    exposure: Floats
    own_squared: Floats  # over users
    own_times_whole: Floats  # over users: own exposure times that of the whole list
    whole_squared: float  # over users
    users: int  # those with a list

    @classmethod
    def of(cls, stored: Run, model: Model, *, parts: Parts, groups: Integers, users: str = "true") -> Self:
        """Adds up the lists.

        Args:
            stored: The run as it is stored.
            model: Whose lists they are.
            parts: How the catalogue is divided among some subjects.
            groups: Each subject's group, numbered from 0, or `NOBODY`.
            users: SQL that is true of the users whose lists and histories count.
        """
        the_rest = int(groups.max()) + 1
        group_of_part = np.where(parts.subjects == NOBODY, NOBODY, groups[parts.subjects])
        grouped_parts = pa.table(
            {
                "item_row": parts.items,
                "value": np.where(group_of_part == NOBODY, the_rest, group_of_part),
                "part": parts.sizes,
            }
        )
        rows = stored.query_with(_sums_sql(stored, model, users), {"grouped_parts": grouped_parts})

        def in_order(name: str) -> Floats:
            sums = np.asarray(rows[name].cast("float64").fill_null(0))  # a sum over no rows is null in SQL
            return np.bincount(np.asarray(rows["value"]), sums, the_rest + 1).astype(float)

        return cls(
            items=in_order("items"),
            catalogue=in_order("catalogue"),
            listed=in_order("listed"),
            demand=in_order("demand"),
            exposure=in_order("exposure"),
            own_squared=in_order("own_squared"),
            own_times_whole=in_order("own_times_whole"),
            whole_squared=rows["whole_squared"][0].as_py() or 0,
            users=rows["users"][0].as_py(),
        )

    @property
    def catalogue_share(self) -> Floats:
        return _shares(self.catalogue)

    @property
    def demand_share(self) -> Floats:
        return _shares(self.demand)

    @property
    def coverage(self) -> Floats:
        return divide(self.listed, self.items)[:-1]

    @property
    def exposure_share(self) -> Estimate:
        """Each group's share with its t interval. A share of 0 or 1 has none.

        The places in one list are not independent, so users are the sample, and the share is a ratio of two
        sums over them. Its variance is the ratio estimator's, from each user's residual: own − share × whole.
        """
        share = _shares(self.exposure)
        squared_residuals = (
            self.own_squared[:-1] - 2 * share * self.own_times_whole[:-1] + share**2 * self.whole_squared
        )
        degrees_of_freedom = self.users - 1
        variance_of_sum = np.maximum(squared_residuals, 0) * divide(self.users, degrees_of_freedom)
        standard_error = divide(np.sqrt(variance_of_sum), self.exposure.sum())
        critical_value = -special.stdtrit(degrees_of_freedom, ALPHA / 2)
        margin = np.where((share > 0) & (share < 1), critical_value * standard_error, np.nan)
        return Estimate(share, np.maximum(share - margin, 0), np.minimum(share + margin, 1))

    @property
    def bounded_exposure_share(self) -> Estimate:
        """The same, with limits for a share of 0 or 1 too: a gate must be able to fail a fall to nothing.

        If no list has a group, its share is at most that of the lists that might (Clopper and Pearson).
        """
        share, low, high = self.exposure_share
        unseen = 1 - (ALPHA / 2) ** divide(1, self.users)
        is_the_whole_catalogue = self.catalogue_share == 1
        low = np.select([share == 0, is_the_whole_catalogue, share == 1], [0, share, 1 - unseen], low)
        high = np.select([share == 0, share == 1], [unseen, 1], high)
        return Estimate(share, low, high)


def _shares(amounts: Floats) -> Floats:
    return divide(amounts, amounts.sum())[:-1]


def _sums_sql(stored: Run, model: Model, users: str) -> str:
    return f"""
        {with_tables(stored, model, users)},
        parts AS (SELECT item_row, value, sum(part) AS part FROM grouped_parts GROUP BY ALL),
        whole_lists AS (SELECT subject, sum(exposure) AS whole FROM shown GROUP BY ALL),
        by_user AS (
            SELECT subject, value, sum(exposure * part) AS own FROM shown JOIN parts USING (item_row)
            GROUP BY ALL
        )
        SELECT value, sum(items) AS items, sum(part) AS catalogue, sum(listed) AS listed,
            sum(demand) AS demand, sum(exposure) AS exposure, sum(own_squared) AS own_squared,
            sum(own_times_whole) AS own_times_whole,
            (SELECT sum(whole * whole) FROM whole_lists) AS whole_squared,
            (SELECT count(*) FROM whole_lists) AS users
        FROM (
            SELECT value, 1 AS items, part, (item_row IN (SELECT item_row FROM shown))::INT AS listed
            FROM parts
            UNION ALL BY NAME
            SELECT value, sum(part) AS demand FROM chosen JOIN parts USING (item_row) GROUP BY ALL
            UNION ALL BY NAME
            SELECT value, sum(own) AS exposure, sum(own * own) AS own_squared,
                sum(own * whole) AS own_times_whole
            FROM by_user JOIN whole_lists USING (subject) GROUP BY ALL
        ) GROUP BY value
    """
