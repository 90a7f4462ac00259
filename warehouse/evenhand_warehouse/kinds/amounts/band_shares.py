"""Each group's share of a quartile band, with its interval and its test."""

import numpy as np

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.kinds.amounts.measures import BANDS, Band
from evenhand_warehouse.statistics import intervals
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.significance import holm_against_the_rest
from evenhand_warehouse.statistics.tally import Floats, Tally, divide


def shares_of(band: Band, cells: Cells) -> Estimate:
    """Returns each group's share of the band, with Wilson's interval at what the band's rows are worth."""
    tally = estimator_of(cells, band.rate).tally
    own = np.maximum(tally.total, 0)
    whole = np.full(len(own), own.sum())
    share = divide(own, whole)

    # A group's weight in the band varies as a count of independent lumps of this weight would.
    lump = np.nan_to_num(divide(tally.weight_squares, tally.weight))
    lump_of_the_rest = np.nan_to_num(divide((own * lump).sum() - own * lump, whole - own))
    of_the_share = (1 - share) * lump + share * lump_of_the_rest
    of_the_share = np.where(of_the_share > 0, of_the_share, lump.max())  # one side has nobody
    return intervals.wilson(Tally(tally.count, own, own, whole, whole * of_the_share))


def p_values_of(band: Band, cells: Cells, min_size: int) -> Floats:
    """Tests whether each group has the same share of the band as of everyone, allowing for groups and bands.

    That is so just when the same share of the group and of all the others is in the band.
    """
    estimator = estimator_of(cells, band.rate)
    p_values = np.where(cells.eligible(min_size), estimator.p_values(None), np.nan)
    return holm_against_the_rest(p_values, estimator.tally, looks=len(BANDS))
