"""Whether suggestions stay within a group more than friendships do.

Who is in a person's own group depends on how the groups are made, so this is worked out anew for each
grouping, and never added up from finer cells.

A person counts twice: by their own list, and by being in those of others. If one popular woman is suggested
to everyone, all women's lists move together. So the variance is summed over people in both roles, as for
dyadic data. That alone would be 0 for a group of which nobody happens to be suggested, so the excess never
has less variance than it would if the people in the lists were given their groups by lot.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special

from evenhand_warehouse.groups.cells import Cells, distinct_rows, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

UNKNOWN = -1


@dataclass(frozen=True)
class OwnGroup:
    """The figures of each row of the cells, or of everyone as one row. Undefined ones are NaN.

    Attributes:
        people: The members who have both a friend and a suggestion whose group is known. Only they count.
        friends: The mean share of their friends who are in their own group.
        suggestions: The same share of their suggestions.
        excess: The second minus the first. Its limits hold for all the tested groups together.
        p_adjusted: The test that agrees with those limits. Small groups have none.
    """

    people: Floats
    friends: Estimate
    suggestions: Estimate
    excess: Estimate
    p_adjusted: Floats


class _Shares(NamedTuple):
    """The mean share in one's own group, for each of some sets of people."""

    means: Floats
    influence: Any  # sets × people: about how much each mean would fall without that person


@dataclass(frozen=True)
class Mixing:
    """Each person's group, friends and suggestions.

    Attributes:
        groups: Each one's group, as a number from 0, or UNKNOWN.
        friends: A sparse array of people × people. The row of one who counts sums to 1, and others are empty.
        suggestions: The same for who is suggested to them.
    """

    groups: Integers
    friends: Any
    suggestions: Any

    @classmethod
    def of(cls, groups: Integers, *, kept: Flags, friends: Any, suggestions: Any) -> "Mixing":
        """Takes arrays of 0 and 1. Only the rows of those `kept` count, but anyone may be in a row."""
        is_known = groups != UNKNOWN
        friend_counts = friends @ is_known
        suggestion_counts = suggestions @ is_known
        counts = kept & is_known & (friend_counts > 0) & (suggestion_counts > 0)

        def as_shares(links: Any, totals: Floats) -> Any:
            shares = sparse.coo_array(
                links.multiply(is_known).multiply((counts / np.maximum(totals, 1))[:, None])
            )
            shares.eliminate_zeros()
            return shares

        return cls(groups, as_shares(friends, friend_counts), as_shares(suggestions, suggestion_counts))

    def by_group(self, count: int, min_size: int) -> OwnGroup:
        """Returns the figures of the groups that are numbered under `count`."""
        shares, pulls = self._by_lot()
        variance = (shares * (1 - shares) * pulls.power(2).sum(axis=1))[:count]
        return self._figures(self.groups, count, variance_by_lot=variance, min_size=min_size)

    def overall(self) -> OwnGroup:
        """Returns the figures of all who count, each with their own group."""
        shares, pulls = self._by_lot()
        variance = (shares @ pulls.power(2)).sum() - ((shares @ pulls) ** 2).sum()
        return self._figures(np.zeros_like(self.groups), 1, variance_by_lot=np.array([variance]), min_size=2)

    def _by_lot(self) -> tuple[Floats, Any]:
        """Returns each group's share of people, and what anyone's joining it would add to its excess."""
        sizes = np.bincount(self.groups[self.groups != UNKNOWN], minlength=self._group_count)
        excess = sparse.coo_array(self.suggestions - self.friends)
        shape = (self._group_count, len(self.groups))
        return divide(sizes, sizes.sum()), sparse.csr_array(
            (excess.data, (self.groups[excess.row], excess.col)), shape
        )

    @property
    def _group_count(self) -> int:
        return max(int(self.groups.max()) + 1, 1)

    def _figures(self, sets: Integers, count: int, *, variance_by_lot: Floats, min_size: int) -> OwnGroup:
        """`sets` has the row of the result for each person, and `variance_by_lot` is that of a row's sum."""
        counted = np.unique(self.friends.row)
        people = np.bincount(sets[counted], minlength=count).astype(float)
        friends = self._shares(self.friends, sets, counted, people)
        suggestions = self._shares(self.suggestions, sets, counted, people)
        freedom = np.where(people > 1, people - 1, np.nan)

        def variance_of(influence: Any) -> Floats:
            return np.asarray(influence.power(2).sum(axis=1) * people / freedom)

        def estimate(means: Floats, variance: Floats, tail: float) -> Floats:
            margin = -special.stdtrit(freedom, tail) * np.sqrt(variance)
            return np.array([means, means - margin, means + margin])

        def share(shares: _Shares) -> Estimate:
            return Estimate(*np.clip(estimate(shares.means, variance_of(shares.influence), ALPHA / 2), 0, 1))

        excess = suggestions.means - friends.means
        least = divide(np.pad(variance_by_lot, (0, count - len(variance_by_lot))), people**2)
        variance = np.maximum(variance_of(suggestions.influence - friends.influence), least)
        is_tested = (people >= min_size) & (variance > 0)
        family = Family(int(is_tested.sum()) + 1, all_pairs=False)  # each is compared with 0
        p_values = 2 * special.stdtr(freedom, -divide(np.abs(excess), np.sqrt(variance)))
        return OwnGroup(
            people=people,
            friends=share(friends),
            suggestions=share(suggestions),
            excess=Estimate(*np.clip(estimate(excess, variance, family.tail), -1, 1)),
            p_adjusted=np.where(is_tested, family.adjusted(p_values), np.nan),
        )

    def _shares(self, links: Any, sets: Integers, counted: Integers, people: Floats) -> _Shares:
        size = len(self.groups)
        is_alike = self.groups[links.row] == self.groups[links.col]
        own = np.bincount(links.row, links.data * is_alike, size)
        means = divide(np.bincount(sets[counted], own[counted], len(people)), people)

        by_their_own_list = own[counted] - means[sets[counted]]
        by_being_in_lists = links.data * (is_alike - own[links.row])
        rows = np.concatenate([sets[counted], sets[links.row]])
        parts = np.concatenate([by_their_own_list, by_being_in_lists]) / people[rows]
        influence = sparse.csr_array(
            (parts, (rows, np.concatenate([counted, links.col]))), (len(people), size)
        )
        return _Shares(means, influence)


def own_group(outcomes: Outcomes, cells: Cells) -> tuple[OwnGroup, OwnGroup]:
    """Returns the figures of each row of the cells, and those of everyone whom the question keeps."""
    min_size = outcomes.question.min_size

    def work_out() -> tuple[OwnGroup, OwnGroup]:
        mixing = _mixing(outcomes, cells)
        return mixing.by_group(len(cells.sizes), min_size), mixing.overall()

    key = ("own group", outcomes.model.file, outcomes.condition, cells.partitions, min_size)
    return outcomes.run.remember(key, work_out)


def _mixing(outcomes: Outcomes, cells: Cells) -> Mixing:
    """A filter narrows whose lists are read. The people in those lists keep their groups, filter or not."""
    run = outcomes.run
    size = run.manifest.subjects
    everyone = run.query(f"""
        SELECT {key_columns(cells.partitions)}, coalesce({outcomes.condition}, false) AS kept
        FROM ({outcomes.everyone}) POSITIONAL JOIN range({size}) r(subject) ORDER BY subject
    """)

    def links(table: str, condition: str = "true") -> Any:
        pairs = run.query(
            f"SELECT subject, item_row FROM {run.scan(table)} WHERE item_row < {size} AND {condition}"
        )
        ends = (pairs["subject"].to_numpy(), pairs["item_row"].to_numpy())
        return sparse.csr_array((np.ones(len(pairs)), ends), (size, size))

    return Mixing.of(
        _groups(cells, everyone),
        kept=everyone["kept"].to_numpy(),
        friends=links("history"),
        suggestions=links(ModelFacts.of(outcomes.model).lists, "NOT repeated"),
    )


def _groups(cells: Cells, keys: Any) -> Integers:
    """Returns each person's row in the cells. Groups that a filter has emptied are numbered after those."""
    partitions = cells.partitions
    if not partitions:
        return np.full(len(keys), UNKNOWN)
    codes = np.column_stack([each.codes(keys[f"key{place}"]) for place, each in enumerate(partitions)])
    distinct, numbers = distinct_rows(np.vstack([cells.codes, codes]))
    rows = np.arange(len(distinct)) + len(cells.codes)
    rows[numbers[: len(cells.codes)]] = np.arange(len(cells.codes))
    is_known = (codes != [each.missing_code for each in partitions]).all(axis=1)
    groups = np.where(is_known, rows[numbers[len(cells.codes) :]], UNKNOWN)
    if len(np.unique(groups[is_known])) < 2:  # everybody would be in everybody's own group
        return np.full(len(keys), UNKNOWN)
    return groups
