"""Whom to leave out of a report whose tables can be subtracted: by attribute, by stage and by section."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from evenhand_warehouse.disclosure.subtraction import Counts
from evenhand_warehouse.disclosure.totals import filtered_out, members_filtered_out
from evenhand_warehouse.disclosure.withholding import Withholding
from evenhand_warehouse.groups.cells import Group, distinct_rows, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Integers

FILTERED_OUT = -1  # every code of the cell of those whom a filter leaves out


class Place(NamedTuple):
    """One table of a report."""

    by: tuple[str, ...]
    stage: str | None = None  # None for the whole, or for the one decision that the question is about
    section: int | None = None  # the code of its level in the sections' partition, or None for everyone


@dataclass(frozen=True)
class Hidden:
    """What one table leaves out. A report must print no count that has these rows in it, not even a size.

    Attributes:
        sql: A condition that is true of them, for `Question.withheld`. Empty if there are none.
        groups: The groups that are hidden. Name each as such even if nobody of it came this far, since to
            say so would tell how they fared before.
        in_part: The groups that are shown without some of their members.
        shows_nobody: Whether no row is left, so that there is no table.
        are_few: Whether they are so few that a total from elsewhere would tell their outcomes.
    """

    sql: str
    groups: list[Group]
    in_part: list[Group]
    shows_nobody: bool
    are_few: bool


def hide_across_tables(
    outcomes: Outcomes,
    tables: Sequence[tuple[str, ...]],
    min_people: int,
    *,
    sections: Partition | None = None,
) -> dict[Place, Hidden]:
    """Returns what each table must leave out, so that no sum or difference of counts tells of a few people.

    A table hides its own small groups, from the stage at which they are small. Their members are left out of
    other tables only where subtraction would give them away. Nothing more is left out of everyone's tables
    for a section's sake.

    Args:
        outcomes: Everyone's yeses and noes, not in pools. If they have `stages`, each has its tables too.
        tables: The attributes of each table.
        min_people: The fewest people whose outcomes may be told.
        sections: What divides the rows into sections, if each has the same tables again.

    Raises:
        TooLargeError: If it cannot be worked out in time.
    """
    grouping = Grouping(outcomes.run, outcomes.question)
    names = list(dict.fromkeys(name for by in tables for name in by))
    partitions = [grouping.in_order(outcomes.run.attribute(name, option("by"))) for name in names]
    positions = {by: [names.index(name) for name in by] for by in tables}

    cells = _Cells.of(outcomes, partitions, min_people)
    everyone = cells.withholding(list(positions.values()), min_people)
    everyone.settle()
    hidden = cells.describe(everyone, positions, section=None)
    if sections is None:
        return hidden

    finer = _Cells.of(outcomes, [*partitions, sections], min_people)
    by_section = finer.withholding([[*by, len(partitions)] for by in positions.values()], min_people)
    _, coarse = distinct_rows(finer.codes[:, :-1] - FILTERED_OUT)  # the place of each among `cells`
    by_section.withheld |= everyone.withheld[:, :, coarse]
    by_section.known = [
        sparse.vstack([known, everyone.printed(view)], format="csr")[:, coarse]
        for view, known in enumerate(everyone.known)
    ]
    codes = [code for code in np.unique(finer.codes[:, -1]).tolist() if code != FILTERED_OUT]
    for code in codes:  # most of the work can be done in each alone, which is far quicker
        _settle_alone(by_section, np.flatnonzero(finer.codes[:, -1] == code))
    by_section.settle()
    for code in codes:
        hidden |= finer.describe(by_section, positions, section=code)
    return hidden


@dataclass(frozen=True)
class _Cells:
    """Every combination of values that has a row at some stage.

    Attributes:
        partitions: How each attribute is divided. Any of the sections is last.
        codes: A row for each cell, with its code in each partition.
        views: The cells at each stage, and then in the whole.
        stages: The name of each view.
        total_is_known: Whether a reader knows how many were selected in all.
    """

    partitions: Sequence[Partition]
    codes: Integers
    views: list[Counts]
    stages: list[str | None]
    total_is_known: bool

    @classmethod
    def of(cls, outcomes: Outcomes, partitions: Sequence[Partition], min_people: int) -> "_Cells":
        totals = [_totals(view, partitions, min_people) for view in (*outcomes.stages, outcomes)]
        codes_by_view = [
            np.column_stack([partition.codes(keys[f"key{at}"]) for at, partition in enumerate(partitions)])
            for keys in totals
        ]
        outside = filtered_out(outcomes)
        if outside.rows:
            codes_by_view[-1] = np.vstack([codes_by_view[-1], np.full(len(partitions), FILTERED_OUT)])
            row = {"size": [outside.rows], "selected": [outside.totals[outcomes.known_totals[0]]]}
            if outcomes.member:
                row["members"] = [members_filtered_out(outcomes, min_people)]
            totals[-1] = pa.concat_tables([totals[-1], pa.table(row)], promote_options="permissive")

        shifted, cell_of_row = distinct_rows(np.vstack(codes_by_view) - FILTERED_OUT)
        cells_by_view = np.split(cell_of_row, np.cumsum([len(codes) for codes in codes_by_view])[:-1])
        return cls(
            partitions=partitions,
            codes=shifted + FILTERED_OUT,
            views=[_counts(*view, len(shifted)) for view in zip(totals, cells_by_view, strict=True)],
            stages=[*(stage.stage for stage in outcomes.stages), None],
            total_is_known=bool(outcomes.known_totals),
        )

    def withholding(self, tables: Sequence[list[int]], min_people: int) -> Withholding:
        """Returns tables by the partitions at these positions, with nobody hidden yet."""
        groups = np.array([distinct_rows(self.codes[:, by] - FILTERED_OUT)[1] for by in tables])
        withheld = np.zeros((len(self.views), *groups.shape), bool)
        withheld[:, :, self.codes[:, 0] == FILTERED_OUT] = True
        total = sparse.csr_array(np.ones((int(self.total_is_known), len(self.codes))))
        missing_codes = [partition.missing_code for partition in self.partitions]
        return Withholding(
            views=self.views,
            groups=groups,
            identified=np.asarray((self.codes != missing_codes).all(axis=1)),
            withheld=withheld,
            known=[total] * len(self.views),
            min_people=min_people,
        )

    def describe(
        self, withholding: Withholding, positions: dict[tuple[str, ...], list[int]], *, section: int | None
    ) -> dict[Place, Hidden]:
        """Returns what each table of a section leaves out, or each of everyone's."""
        in_scope = self.codes[:, 0] != FILTERED_OUT
        if section is not None:
            in_scope = self.codes[:, -1] == section
        hidden = {}
        for view, stage in enumerate(self.stages):
            for table, (by, places) in enumerate(positions.items()):
                withheld = withholding.withheld[view, table] & in_scope
                counts = self.views[view]
                shown = in_scope & ~withheld & (counts.sizes > 0)
                [people] = counts.people_in(sparse.csr_array([withheld.astype(float)]))
                shown_groups = self._groups(shown, places)
                touched = self._groups(withheld, places)
                hidden[Place(by, stage, section)] = Hidden(
                    sql=self._sql(withheld),
                    groups=[group for group in touched if group not in shown_groups],
                    in_part=[group for group in touched if group in shown_groups],
                    shows_nobody=not shown.any(),
                    are_few=bool(0 < people < withholding.min_people),
                )
        return hidden

    def _groups(self, cells: Flags, places: list[int]) -> list[Group]:
        partitions = [self.partitions[place] for place in places]
        attributes = tuple(partition.attribute.name for partition in partitions)
        groups = []
        for codes in np.unique(self.codes[cells][:, places], axis=0):
            levels = [partition.levels[code] for partition, code in zip(partitions, codes, strict=True)]
            groups.append(Group(attributes, tuple(level.label for level in levels)))
        return groups

    def _sql(self, cells: Flags) -> str:
        return members_sql(self.partitions, self.codes[cells])


def members_sql(partitions: Sequence[Partition], codes: Integers) -> str:
    """Returns a condition that is true of the members of the groups that have these rows of codes."""
    of_each_group = []
    for of_one in codes:
        values = zip(partitions, of_one, strict=True)
        of_each_group.append(" AND ".join(f"({partition.holds_sql(code)})" for partition, code in values))
    return " OR ".join(of_each_group)


def _totals(view: Outcomes, partitions: Sequence[Partition], min_people: int) -> pa.Table:
    columns = [
        key_columns(partitions),
        "count(*) AS size",
        f"coalesce(sum(({view.default_measure.value})::DOUBLE), 0) AS selected",
    ]
    if view.member:  # any more would not change whether there are enough
        columns.append(f"list(DISTINCT {view.member}::BIGINT)[:{min(min_people, view.size)}] AS members")
    return view.select(", ".join(columns), "GROUP BY ALL")


def _counts(totals: pa.Table, cells: Integers, cell_count: int) -> Counts:
    sizes = np.bincount(cells, np.asarray(totals["size"]), cell_count).astype(float)
    selected = np.bincount(cells, np.asarray(totals["selected"]), cell_count).astype(float)
    if "members" not in totals.column_names:
        return Counts(sizes, selected, sparse.eye_array(cell_count, format="csr"), party_sizes=sizes)
    lists = totals["members"].combine_chunks()
    people, person = np.unique(lists.flatten(), return_inverse=True)
    cell = cells[pc.list_parent_indices(lists).to_numpy()]
    members = sparse.csr_array((np.ones(len(person)), (cell, person)), shape=(cell_count, len(people)))
    return Counts(sizes, selected, members, party_sizes=np.ones(len(people)))


def _settle_alone(withholding: Withholding, cells: Integers) -> None:
    """Settles some cells as if no other count were known."""
    alone = Withholding(
        views=[view.only(cells) for view in withholding.views],
        groups=np.array([np.unique(groups[cells], return_inverse=True)[1] for groups in withholding.groups]),
        identified=withholding.identified[cells],
        withheld=withholding.withheld[:, :, cells],
        known=[sparse.csr_array((0, len(cells)))] * len(withholding.views),
        min_people=withholding.min_people,
    )
    alone.settle()
    withholding.withheld[:, :, cells] = alone.withheld
