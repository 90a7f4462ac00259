"""Which strata a report may show, without telling the outcomes of a few people."""

import numpy as np

from evenhand_warehouse.groups.within import Stratified
from evenhand_warehouse.statistics.tally import Flags


def may_be_shown(stratified: Stratified, compared: Flags, *, reference: int | None) -> Flags:
    """Returns the cells that may be shown beside the reference's in their stratum.

    Both need `private_under` members. The report also has each group's total, and its sum over the strata
    that are compared, so more are hidden until what is left of either is nobody, or is of as many people.

    Args:
        stratified: The groups in their strata.
        compared: The cells that have the reference beside them.
        reference: Its row in the table.
    """
    members = stratified.cells.members
    stratum = stratified.stratum
    is_the_reference = stratified.group == reference
    beside = np.bincount(stratum, members * is_the_reference)[stratum]
    shown = compared & (np.minimum(members, beside) >= stratified.private_under)

    def reference_beside(cells: Flags) -> Flags:
        return np.asarray(is_the_reference & np.isin(stratum, stratum[cells]))

    def are_few(cells: Flags) -> bool:
        # One who recurs may be in all of the cells, so only the largest of those is sure.
        people = members[cells].max(initial=0) if stratified.cells.clustered else members[cells].sum()
        return bool(0 < people < stratified.private_under)

    def gives_away(row: int) -> bool:
        of_the_group = stratified.group == row
        hidden = of_the_group & ~shown
        hidden_of_the_reference = is_the_reference & ~reference_beside(shown)
        remainders = [
            hidden,
            hidden & compared,
            hidden_of_the_reference,
            hidden_of_the_reference & reference_beside(hidden & compared),
        ]
        return any(are_few(cells) for cells in remainders)

    while exposed := [row for row in np.unique(stratified.group[shown]) if gives_away(row)]:
        cells = np.flatnonzero(shown & (stratified.group == exposed[0]))
        smallest = cells[members[cells].argmin()]
        shown &= stratum != stratum[smallest]
    return np.asarray(shown)
