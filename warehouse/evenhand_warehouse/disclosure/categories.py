"""Which categories of a hiring audit have a ratio, and which of them can be shown."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.disclosure.overlapping import showable
from evenhand_warehouse.disclosure.totals import filtered_out, members_filtered_out
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group, distinct_rows, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import unidentified
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.tally import Flags, Floats

MIN_SHARE = 0.02  # of all applicants, for a category to have a ratio
TABLES = ((0,), (1,), (0, 1))  # the positions of each table's attributes

# How much a row is wanted where not all can be shown, from the most wanted down.
A_REFERENCE = 0
WORSE_BY_ONE_ATTRIBUTE = 1
WORSE_BY_BOTH = 2
ANY_OTHER = 3


class Shown(NamedTuple):
    """What one table may tell the outcomes of."""

    categories: Flags
    the_unknown: bool  # all who are in no category, together. Their number at the next stage would tell.


def is_unknown(cells: Cells) -> Flags:
    return cells.incomplete | unidentified(cells)


def is_large(cells: Cells, min_share: float) -> Flags:
    """Returns which categories have a ratio. The rule goes by a share, and knows no minimum number.

    It allows leaving a category out, and never asks for that. So where people recur, a category is small
    only if its shares of the rows and of the people both are.
    """
    shares = np.maximum(cells.sizes / cells.sizes.sum(), cells.members / cells.margin().members[0])
    return np.asarray(~is_unknown(cells) & (shares >= min_share))


def choose_shown(
    outcomes: Outcomes,
    cells: Cells,
    measure: Measure,
    *,
    min_people: int,
    min_share: float,
    hidden_before: Collection[Group] = (),
    unknown_wanted: Sequence[bool] = (False,) * len(TABLES),
) -> list[Shown]:
    """Returns what each table may show. They are judged together, since one can be subtracted from another.

    Args:
        outcomes: Everyone's outcomes.
        cells: Their groups by sex and race.
        measure: What counts the favourable outcome.
        min_people: The fewest people whose outcomes may be told.
        min_share: The least share with which a category has a ratio.
        hidden_before: The categories that an earlier stage hides.
        unknown_wanted: For each table, whether to try for its unknown too, after all the categories.
    """
    margins = [cells.margin(*positions) for positions in TABLES]
    rows_by_table = [_cells_in_each_row(cells, positions) for positions in TABLES]
    rows = np.vstack(rows_by_table)
    groups = [margin.group(index) for margin in margins for index in range(len(margin.sizes))]
    is_wanted = ~np.concatenate([is_unknown(margin) for margin in margins])
    is_wanted &= np.array([group not in hidden_before for group in groups])
    urgency = np.concatenate([_urgency(margin, measure, min_share) for margin in margins])
    table_of_row = np.repeat(np.arange(len(margins)), [len(margin.sizes) for margin in margins])
    precedence = np.concatenate([margin.precedence for margin in margins])
    # The last key counts first.
    most_wanted_first = np.lexsort((precedence, table_of_row, -(rows @ cells.sizes), urgency))

    of_the_unknown = [
        of_table[is_unknown(margin) & wanted].any(axis=0)
        for of_table, margin, wanted in zip(rows_by_table, margins, unknown_wanted, strict=True)
    ]
    rows = np.vstack([rows, *of_the_unknown])
    is_wanted = np.concatenate([is_wanted, unknown_wanted])
    order = np.concatenate([most_wanted_first, np.arange(len(groups), len(rows))])

    sizes = cells.sizes
    selected = cells[measure].total
    people = _people_at_least(outcomes, cells)
    outside = filtered_out(outcomes)
    if outside.rows:  # they are a cell that is in no row, but that a known total counts
        positives = outside.totals[outcomes.known_totals[0]]
        rows = np.hstack([rows, np.zeros((len(rows), 1), bool)])
        sizes = np.append(sizes, outside.rows)
        selected = np.append(selected, outside.rows - positives if outcomes.adverse else positives)
        people_outside = len(members_filtered_out(outcomes, min_people)) if outcomes.member else outside.rows
        people = np.append(people, people_outside)
    is_safe = showable(
        rows,
        sizes=sizes,
        selected=selected,
        people=people,
        min_people=min_people,
        order=order[is_wanted[order]].tolist(),
        total_known=bool(outcomes.known_totals),
    )
    shown = is_wanted & (is_safe | ~rows.any(axis=1))
    of_categories, of_unknowns = np.split(shown, [len(groups)])
    return [Shown(of_categories[table_of_row == at], bool(of_unknowns[at])) for at in range(len(TABLES))]


def _people_at_least(outcomes: Outcomes, cells: Cells) -> Floats:
    """Returns each cell's people. One who is in several is shared out, so that no sum counts them twice."""
    if not outcomes.member:
        return cells.sizes
    keys = key_columns(cells.partitions)
    pairs = outcomes.sql(f"DISTINCT {keys}, {outcomes.member} AS member")
    shares = f"SELECT * EXCLUDE (member), 1 / count(*) OVER (PARTITION BY member) AS share FROM ({pairs})"
    table = outcomes.run.query(f"SELECT * EXCLUDE (share), sum(share) AS people FROM ({shares}) GROUP BY ALL")
    people = np.bincount(cells.locate(table), np.asarray(table["people"]), len(cells.sizes))
    return people.astype(float).round(6)


def _cells_in_each_row(cells: Cells, positions: tuple[int, ...]) -> Flags:
    """Returns, for each row of the table by these attributes, which of the cells it adds up."""
    categories, row_of_each_cell = distinct_rows(cells.codes[:, list(positions)])
    return np.asarray(row_of_each_cell == np.arange(len(categories))[:, np.newaxis])


def _urgency(cells: Cells, measure: Measure, min_share: float) -> Floats:
    """Returns how much each row of one table is wanted. The lowest number comes first.

    First come the references, which every ratio needs. Then come the categories that are under four fifths
    of theirs, by their rates.
    """
    rates = cells[measure].total / cells.sizes
    large = is_large(cells, min_share)
    highest = estimates.highest(cells[measure], large)
    best_rate = 0 if highest is None else rates[highest]
    worse = WORSE_BY_ONE_ATTRIBUTE if len(cells.attributes) == 1 else WORSE_BY_BOTH
    urgency = np.full(len(rates), float(ANY_OTHER))
    fares_worse = large & (rates < LARGE_RATIO * best_rate)
    urgency[fares_worse] = worse + rates[fares_worse]
    urgency[large & (rates == best_rate)] = A_REFERENCE
    return urgency
