"""The intervals of some groups of a search. They are those that the group table gives them."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.clustered import Clustered, Design
from evenhand_warehouse.groups.clusters import Clusters
from evenhand_warehouse.search.dependent.totals import Totals
from evenhand_warehouse.statistics.covariances import Entries
from evenhand_warehouse.statistics.intervals import Interval
from evenhand_warehouse.statistics.tally import Integers, divide


def limits_of(totals: Totals, subset: tuple[int, ...], examples: Integers) -> Interval:
    """Returns the intervals of groups that name one set of attributes, given a cell of each."""
    cells = totals.design.cells
    _, group_of_cell = distinct_rows(cells.codes[:, list(subset)])
    wanted = group_of_cell[examples]
    design = Design(cells.margin(*subset), totals.design.measure)
    tally = design.cells[design.measure]

    # The covariances of all the groups would be most of the work, so the others are given no weight.
    weights = sparse.csr_array((divide(1, tally.weight[wanted]), (wanted, wanted)), (len(tally.count),) * 2)
    pools = totals.clusters.pools
    units = None
    if totals.units:
        pieces, _ = totals.units.joined(group_of_cell)
        observed = pieces.residual + totals.level * pieces.expected
        units = Entries.taken_whole(pieces.cluster, pieces.group, observed=observed, expected=pieces.expected)
    values = design.values(Clusters(replace(pools, cell=group_of_cell[pools.cell]), units), weights)
    _, low, high = Clustered(design, tally, values, mixing=np.full(len(tally.count), np.nan)).estimate()
    return Interval(low[wanted], high[wanted])
