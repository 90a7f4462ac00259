"""The rows at one end of a search."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.measures.comparison import ADJUSTED_DIFFERENCE, ADJUSTED_RATIO
from evenhand_warehouse.search import echoes, sensitive
from evenhand_warehouse.search.chance import Chance, evidence_of
from evenhand_warehouse.search.leaders import Folded
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.searched import Searched
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally

AFTER_CONTROLS = [name + end for name, end in product((ADJUSTED_RATIO.name, ADJUSTED_DIFFERENCE), ENDS)]


@dataclass(frozen=True)
class Alike:
    """A group against the others who match it on all but its sensitive attributes."""

    value: float  # of those others
    p_adjusted: float
    only_known: bool  # some were left out, because a sensitive value of theirs is not known
    unidentified: bool  # the group's own sensitive value says nothing, as "Unknown" does
    fields: dict[str, Any] = field(default_factory=dict)  # after controls, the gap from those others

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA


@dataclass(frozen=True)
class Found:
    """A group that a search lists."""

    group: Group
    fields: dict[str, Any]  # against everyone
    echoes: list["Found"] = field(default_factory=list)
    alike: Alike | None = None
    leads: bool = False  # it is listed first, for a gap from the others alike

    @property
    def stage(self) -> str | None:
        """The stage at which it was found, or None for the whole."""
        stage: str | None = self.fields.get(across_stages.STAGE)
        return stage

    def as_dict(self) -> dict[str, Any]:
        return {"group": self.group.as_dict(), **self.fields}

    @property
    def sensitive_fields(self) -> dict[str, Any]:
        alike = self.alike
        fields: dict[str, Any] = {"leads": self.leads, "others_alike": alike.value if alike else None}
        for name in AFTER_CONTROLS:
            if name in self.fields:
                fields[f"alike_{name}"] = alike.fields[name] if alike else None
        return fields | {"p_alike": alike.p_adjusted if alike else None}


@dataclass(frozen=True)
class End:
    """The groups in order of their evidence on one side.

    Attributes:
        searched: The groups that were searched.
        chance: What luck would give the most extreme of them.
        side: 1 for high values, −1 for low and 0 for either.
        alike: The tests by which gaps by a sensitive attribute come first, if any do.
    """

    searched: Searched
    chance: Chance
    side: int
    alike: OthersAlike | None

    @property
    def space(self) -> Space:
        return self.searched.space

    def rows(self, limit: int) -> tuple[list[Found], int]:
        """Returns up to `limit` rows, and how many flagged groups are neither a row nor the echo of one.

        Gaps by a sensitive attribute come first, then other flagged groups, and then unflagged ones.
        """
        ordinary = echoes.fold(
            self.searched,
            flagged=self._flagged,
            evidence=self._evidence,
            bar=self.chance.bar(self.side),
            limit=limit,
        )
        leading, ordinary = _share_out(self._leading(limit), ordinary)
        first_rows = self._first_rows(leading, limit)
        rows = {group: leading[group] for group in first_rows}
        for group in list(ordinary)[: limit - len(rows)]:
            rows[group] = ordinary[group]

        is_listed = np.isin(self._flagged, list(_groups_in(rows)))
        unlisted = int(np.count_nonzero(~is_listed))
        if not unlisted:
            next_strongest = self._order[len(self._flagged) :][:limit].tolist()
            unflagged = [group for group in next_strongest if group not in rows]
            for group in unflagged[: limit - len(rows)]:
                rows[group] = []
        listed = []
        for found, (group, folded) in zip(self._in_context(list(rows)), rows.items(), strict=True):
            listed.append(replace(found, echoes=self.found(folded, echoes=True), leads=group in first_rows))
        return listed, unlisted

    def strongest(self, *, known: bool) -> Found | None:
        """Returns the flagged group with the most evidence. If `known`, it has no missing value."""
        groups = self._flagged
        if known:
            groups = groups[~self.space.incomplete[groups]]
        if not len(groups):
            return None
        [found] = self._in_context([int(groups[0])])
        return found

    def found(self, groups: list[int], *, echoes: bool = False) -> list[Found]:
        """Returns groups with their figures against everyone."""
        tally = self.space.tally[groups]
        value, low, high = self.searched.estimate(groups, echoes=echoes)
        p_adjusted = self._p_adjusted[groups]
        outcomes = self.searched.outcomes
        columns: dict[str, list[Any]] = {}
        if across_stages.has_stages(outcomes):
            columns[across_stages.STAGE] = [outcomes.stage] * len(groups)
        columns |= {
            "size": tally.count.astype(int).tolist(),
            "members": self._members(groups),
            **self.searched.counts(groups),
            "value": plain(value),
            "value_low": plain(low),
            "value_high": plain(high),
            "everyone_else": plain((self._everyone - tally).mean),
            **self.searched.further_columns(groups),
            "z": plain(self.searched.z[groups]),
            "p_adjusted": p_adjusted.tolist(),
            "significant": (p_adjusted < ALPHA).tolist(),
        }
        rows = []
        for row, group in enumerate(groups):
            fields = {name: column[row] for name, column in columns.items()}
            rows.append(Found(self.space.group(group), fields))
        return rows

    def _members(self, groups: list[int]) -> list[int]:
        """Returns how many members each group has, whether or not they count toward the measure."""
        space = self.space
        if self._everyone.count == space.cells.sizes.sum():
            return [int(count) for count in space.tally.count[groups]]
        return [int(space.cells.sizes[space.members(group)].sum()) for group in groups]

    def _first_rows(self, leading: Folded, limit: int) -> list[int]:
        """Returns the leading groups that get a row. They leave one for the strongest group of all."""
        groups = list(leading)[:limit]
        if limit == 1 or not len(self._flagged):
            return groups
        strongest = int(self._flagged[0])
        if strongest not in groups:
            groups = groups[: limit - 1]
            if strongest in leading:
                groups.append(strongest)
        return groups

    def _leading(self, limit: int) -> Folded:
        """Returns the gaps by a sensitive attribute. A leader need not be flagged, but an echo always is."""
        if not self.alike:
            return {}
        leading = {}
        for group, folded in sensitive.fold(self.alike, limit).items():
            leading[group] = [echo for echo in folded if self._p_adjusted[echo] < ALPHA]
        return leading

    def _in_context(self, groups: list[int]) -> list[Found]:
        """Returns groups with any test of each against the others alike."""
        both = zip(self.found(groups), groups, strict=True)
        return [replace(found, alike=self._against_others_alike(group)) for found, group in both]

    def _against_others_alike(self, group: int) -> Alike | None:
        if not self.alike or not self.alike.tested[group]:
            return None
        return Alike(
            value=float(self.alike.tally[group].mean),
            p_adjusted=float(self.alike.p_adjusted[group]),
            only_known=self.alike.leaves_out_unknowns(group),
            unidentified=bool(self.alike.unidentified[group]),
            fields=self.alike.further_fields(group),
        )

    @cached_property
    def _evidence(self) -> Floats:
        return evidence_of(self.searched.z, self.side)

    @cached_property
    def _p_adjusted(self) -> Floats:
        return self.chance.p_adjusted(self._evidence, self.side)

    @cached_property
    def _order(self) -> Integers:
        """The groups from the strongest evidence down. Of equals, the simplest comes first."""
        return np.lexsort((self.space.depths, -self._evidence.round(9)))

    @cached_property
    def _flagged(self) -> Integers:
        return self._order[: np.count_nonzero(self._p_adjusted < ALPHA)]

    @cached_property
    def _everyone(self) -> Tally:
        return self.searched.everyone


def _share_out(leading: Folded, ordinary: Folded) -> tuple[Folded, Folded]:
    """Returns both folds, with each group in only one place.

    A row is never made an echo. An echo of both sorts goes under the sensitive gap that it repeats.
    """
    placed = _groups_in(leading)
    ordinary_left = {}
    for group, folded in ordinary.items():
        ordinary_left[group] = [echo for echo in folded if echo not in placed]
    leading_left = {}
    for group, folded in leading.items():
        leading_left[group] = [echo for echo in folded if echo not in ordinary]
        if group in ordinary_left:  # it leads both, and has one row
            leading_left[group] += ordinary_left.pop(group)
    return leading_left, ordinary_left


def _groups_in(folded: Folded) -> set[int]:
    """Returns the leaders and all their echoes."""
    return set(folded).union(*folded.values())
