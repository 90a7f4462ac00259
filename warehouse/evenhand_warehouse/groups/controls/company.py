"""Keeps a report from telling of the few whom a regression leaves out.

A group's total, less that of its members in the regression, is the total of those who were left out.
"""

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Integers

REASON = "the report must not give away, by subtraction, the few others of their group who are left out"


def company_for(
    left_out: Flags, *, kept: Flags, group: Integers, person: Integers | None, people: int
) -> Flags:
    """Returns more rows to leave out, so that of each group it is nobody's, or those of so many people.

    They are drawn by lot, and the same each time.
    """
    if person is None:
        person = np.arange(len(group))
    company = np.zeros(len(group), bool)
    for row in np.unique(group[left_out]):
        of_the_group = group == row
        already = np.unique(person[left_out & of_the_group])
        if len(already) >= people:
            continue
        others = np.setdiff1d(person[kept & of_the_group], already)
        drawn = np.random.default_rng(0).permutation(others)[: people - len(already)]
        company |= kept & of_the_group & np.isin(person, drawn)
    return company
