"""Keeps a report from telling of the few whom a regression leaves out, or singles out.

A group's total, less that of its members in the regression, is the total of those who were left out.
"""

from collections.abc import Sequence

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

REASON = "the report must not give away, by subtraction, the few others of their group who are left out"
SINGLED_OUT = "the report must not give away the few who alone differ in a control"


def more_to_leave_out(
    left_out: Flags,
    controls: Sequence[Floats | Integers],
    *,
    kept: Flags,
    group: Integers,
    person: Integers | None,
    people: int,
) -> dict[str, Flags]:
    """Returns, by the reason, the rows that a report's regression must do without as well.

    Args:
        left_out: The rows whose outcomes are in their group's total, and not in the regression.
        controls: Each control's value in every row.
        kept: The rows that would be in it.
        group: Each row's group.
        person: Where people recur, each row's person.
        people: The fewest whose outcomes may be told.
    """
    apart = np.zeros(len(kept), bool)
    while True:  # the lot may fall on some who differ in a control, and leave only a few of those
        company = company_for(left_out | apart, kept=kept & ~apart, group=group, person=person, people=people)
        more = _singled_out(controls, kept=kept & ~apart & ~company, person=person, people=people)
        if not more.any():
            break
        apart |= more
    return {reason: rows for reason, rows in ((SINGLED_OUT, apart), (REASON, company)) if rows.any()}


def _singled_out(
    controls: Sequence[Floats | Integers], *, kept: Flags, person: Integers | None, people: int
) -> Flags:
    """Returns the rows of a few people who differ in a control that is the same for everyone else.

    The gap after such a control is the gap without them, so the two gaps would give their outcomes exactly.
    """
    apart = np.zeros(len(kept), bool)
    if not kept.any():
        return apart
    for values in controls:
        differing = kept & (values != np.quantile(values[kept], 0.5, method="lower"))
        members = differing.sum() if person is None else len(np.unique(person[differing]))
        if members < people:
            apart |= differing
    return apart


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
