"""How much of a gap a rule's figure can show, where a group's own members set what is expected of it."""

import numpy as np

from evenhand_warehouse.gate import comparisons
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import NOISE, Form, Measure
from evenhand_warehouse.statistics.tally import Floats


def mixing_of_groups(table: GroupTable, measure: Measure) -> Floats:
    """Returns the share of a gap that each group's figure can show. It is 0 for a group of whole pools."""
    if measure.name in (GAP.name, WITHIN_RATIO.name, *comparisons.NAMES):
        measure = table.outcomes.tested
    elif measure.form is Form.RATIO and measure not in table.outcomes.measures:
        measure = table.outcomes.default_measure  # a summary's ratio is the lowest of the groups'
    if not (table.outcomes.has_whole_pools and measure.expected and measure.value):
        return np.ones(len(table.rows))
    estimator = estimator_of(table.cells, measure)
    is_on_its_own = np.isnan(estimator.mixing) & ~estimator.can_be_compared
    return np.where(is_on_its_own, 0, np.fmin(estimator.mixing, 1))


def least_mixing(table: GroupTable, measure: Measure) -> float:
    """Returns the same for a gap or a ratio of the summary, which any group that is compared could set."""
    mixing = mixing_of_groups(table, measure)
    is_compared = table.cells.eligible(table.outcomes.question.min_size) & (mixing > NOISE)
    return float(mixing[is_compared].min(initial=1))
