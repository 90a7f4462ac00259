"""The intervals of some groups of a search. They are those that the group table gives them."""

import numpy as np

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.clustered import Clustered, Design, one_side_for_each_cell
from evenhand_warehouse.groups.clusters import Clusters
from evenhand_warehouse.search.dependent.totals import Totals, numbered, sums
from evenhand_warehouse.statistics.covariances import Entries
from evenhand_warehouse.statistics.intervals import Interval
from evenhand_warehouse.statistics.tally import Integers


def limits_of(totals: Totals, subset: tuple[int, ...], examples: Integers) -> Interval:
    """Returns the intervals of groups that name one set of attributes, given a cell of each."""
    cells = totals.design.cells
    _, group_of_cell = distinct_rows(cells.codes[:, list(subset)])
    wanted = group_of_cell[examples]
    design = Design(cells.margin(*subset), totals.design.measure)
    tally = design.cells[design.measure]

    pools = _joined(totals.clusters.pools, _with_the_rest_joined(design, wanted)[group_of_cell])
    units = None
    if totals.units:
        pieces, _ = totals.units.joined(group_of_cell)
        observed = pieces.residual + totals.level * pieces.expected
        units = Entries.taken_whole(pieces.cluster, pieces.group, observed=observed, expected=pieces.expected)
    values = design.values(Clusters(pools, units), one_side_for_each_cell(tally))
    _, low, high = Clustered(design, tally, values, np.full(len(tally.count), np.nan)).estimate()
    return Interval(low[wanted], high[wanted])


def _joined(entries: Entries, wider_cell: Integers) -> Entries:
    """Returns the entries of wider cells, given that of each cell."""
    cells, number_of_cell = np.unique(wider_cell, return_inverse=True)
    keys, entry = numbered(entries.cluster * len(cells) + number_of_cell[entries.cell])
    return Entries(
        cluster=keys // len(cells),
        cell=cells[keys % len(cells)],
        count=sums(entry, entries.count),
        observed=sums(entry, entries.observed),
        expected=sums(entry, entries.expected),
        observed_squares=sums(entry, entries.observed_squares),
        products=sums(entry, entries.products),
        expected_squares=sums(entry, entries.expected_squares),
    )


def _with_the_rest_joined(design: Design, wanted: Integers) -> Integers:
    """Returns, for each cell, itself if it is wanted, and otherwise one cell for all the rest of its block.

    The pools' covariances of all the cells would be most of the work, and do not bear on those wanted.
    """
    blocks = design.block_of_cell
    cells = np.arange(len(blocks))
    rest = np.setdiff1d(cells, wanted)
    stand_in = np.zeros(blocks.max() + 1, np.int64)
    stand_in[blocks[rest]] = rest
    cells[rest] = stand_in[blocks[rest]]
    return cells
