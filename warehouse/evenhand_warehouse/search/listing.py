"""The rows at one end of a search."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.estimates import plain, rate_or_mean
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.search import echoes, sensitive
from evenhand_warehouse.search.chance import Chance
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally


@dataclass(frozen=True)
class Alike:
    """A group against the others who match it on all but its sensitive attributes."""

    value: float  # of those others
    p_adjusted: float
    only_known: bool  # some were left out, because a sensitive value of theirs is not known
    unidentified: bool  # the group's own sensitive value says nothing, as "Unknown" does

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA


@dataclass(frozen=True)
class Found:
    group: Group
    fields: dict[str, Any]  # against everyone
    echoes: list["Found"] = field(default_factory=list)
    alike: Alike | None = None
    leads: bool = False  # it is listed first, for a gap from the others alike

    def as_dict(self) -> dict[str, Any]:
        return {"group": self.group.as_dict(), **self.fields}

    @property
    def sensitive_fields(self) -> dict[str, Any]:
        if not self.alike:
            return {"leads": self.leads, "others_alike": None, "p_alike": None}
        return {"leads": self.leads, "others_alike": self.alike.value, "p_alike": self.alike.p_adjusted}


@dataclass(frozen=True)
class End:
    """The groups in order of their evidence on one side: 1 for high values, −1 for low and 0 for either."""

    space: Space
    measure: Measure
    chance: Chance
    z: Floats
    side: int
    alike: OthersAlike | None

    def rows(self, limit: int) -> tuple[list[Found], int]:
        """Up to `limit` rows, and how many flagged groups are neither a row nor the echo of one."""
        bar = self.chance.bar(self.side)
        cells = self.space.cells[self.measure]
        ordinary = echoes.fold(self.space, cells, self._flagged, self._evidence, bar=bar, limit=limit)
        leading, ordinary = _share_out(self._leading(limit), ordinary)

        # The strongest group of all keeps a row, unless there is only one.
        leaders = list(leading)[:limit]
        flagged = len(self._flagged)
        if leading and flagged and limit > 1 and self._flagged[0] not in leaders:
            strongest = int(self._flagged[0])
            leaders = leaders[: limit - 1]
            if strongest in leading:
                leaders.append(strongest)
        rows = {group: leading[group] for group in leaders}
        rows |= dict(list(ordinary.items())[: limit - len(rows)])

        placed = list(set(rows).union(*rows.values()))
        unlisted = flagged - int(np.isin(self._flagged, placed).sum())
        if not unlisted:
            unflagged = [
                group for group in self._order[flagged : flagged + limit].tolist() if group not in rows
            ]
            rows |= {group: [] for group in unflagged[: limit - len(rows)]}
        listed = [
            replace(self._in_context(group), echoes=self.found(folded), leads=group in leaders)
            for group, folded in rows.items()
        ]
        return listed, unlisted

    def strongest(self, *, known: bool) -> Found | None:
        """Of the flagged groups, or of those of them that have no missing value."""
        groups = self._flagged[~self.space.incomplete[self._flagged]] if known else self._flagged
        return self._in_context(int(groups[0])) if len(groups) else None

    def found(self, groups: list[int]) -> list[Found]:
        own = self.space.tally[groups]
        value, low, high = rate_or_mean(self.measure, own)
        p_adjusted = self._p_adjusted[groups]
        columns = {
            "size": own.count.astype(int).tolist(),
            "value": plain(value),
            "value_low": plain(low),
            "value_high": plain(high),
            "everyone_else": plain((self._everyone - own).mean),
            "z": plain(self.z[groups]),
            "p_adjusted": p_adjusted.tolist(),
            "significant": (p_adjusted < ALPHA).tolist(),
        }
        rows = zip(*columns.values(), strict=True)
        return [
            Found(self.space.group(group), dict(zip(columns, row, strict=True)))
            for group, row in zip(groups, rows, strict=True)
        ]

    def _leading(self, limit: int) -> dict[int, list[int]]:
        """The gaps by a sensitive attribute. A leader need not be flagged, but an echo always is."""
        if not self.alike:
            return {}
        leading = {}
        for group, folded in sensitive.fold(self.alike, limit).items():
            leading[group] = [echo for echo in folded if self._p_adjusted[echo] < ALPHA]
        return leading

    def _in_context(self, group: int) -> Found:
        [found] = self.found([group])
        if not self.alike or not self.alike.tested[group]:
            return found
        alike = Alike(
            value=float(self.alike.tally[group].mean),
            p_adjusted=float(self.alike.p_adjusted[group]),
            only_known=self.alike.leaves_out_unknowns(group),
            unidentified=bool(self.alike.unidentified[group]),
        )
        return replace(found, alike=alike)

    @cached_property
    def _evidence(self) -> Floats:
        return self.z * self.side if self.side else np.abs(self.z)

    @cached_property
    def _p_adjusted(self) -> Floats:
        return self.chance.p_adjusted(self._evidence, self.side)

    @cached_property
    def _order(self) -> Integers:
        """From the strongest evidence down. Of equals, the simplest comes first."""
        return np.lexsort((self.space.depths, -self._evidence.round(9)))

    @cached_property
    def _flagged(self) -> Integers:
        return self._order[: np.count_nonzero(self._p_adjusted < ALPHA)]

    @cached_property
    def _everyone(self) -> Tally:
        return self.space.cells[self.measure].pooled()


Folded = dict[int, list[int]]


def _share_out(leading: Folded, ordinary: Folded) -> tuple[Folded, Folded]:
    """Both folds, with each group in only one place.

    A row is never made an echo. An echo of both sorts goes under the sensitive gap that it repeats.
    """
    placed = set(leading).union(*leading.values())
    others = {}
    for group, folded in ordinary.items():
        others[group] = [echo for echo in folded if echo not in placed]
    first = {}
    for group, folded in leading.items():
        first[group] = [echo for echo in folded if echo not in ordinary] + others.pop(group, [])
    return first, others
