"""Adds rows up by person, to find what each group is worth where people recur."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.effective_sizes import PersonTotals, worth, worth_of_amounts
from evenhand_warehouse.statistics.overlaps import Overlaps, widening_of_a_gap
from evenhand_warehouse.statistics.tally import Floats, Tally


@dataclass(frozen=True)
class ByPeople:
    """What the people of some cells show on one measure.

    Attributes:
        people: How many in each cell count toward the measure.
        largest_share: The most of each cell's value that rests on one of them.
        sizes: How many independent values each cell is worth.
        overlaps: What follows from their being in several cells.
    """

    people: Floats
    largest_share: Floats
    sizes: Floats
    overlaps: Overlaps


@dataclass(frozen=True)
class _Counted:
    """All that is kept from one pass over the rows.

    Attributes:
        widenings: By a derived measure's name, the factor for its variance from people in several parts.
    """

    by_summand: dict[Summand, ByPeople]
    widenings: dict[str, Floats]


def by_people(cells: Cells, measure: Measure) -> ByPeople:
    """Returns it for a rate or a mean. All the cells' measures are worked out together, and remembered.

    For a median it is that of the mean of the same values, so only `people` and `largest_share` hold.
    """
    return _counted(cells, measure).by_summand[Summand.of(measure, cells.weight)]


def widening_of(cells: Cells, derived: Measure) -> Floats:
    """Returns at most how many times more a sum of a measure's parts varies than if they shared nobody."""
    return _counted(cells, derived).widenings[derived.name]


def effective_tally(cells: Cells, measure: Measure, sizes: Floats) -> Tally:
    """Returns the cells' totals of a measure, as if they were of so many independent values."""
    if measure.form is Form.MEAN:
        return worth_of_amounts(cells[measure], sizes)
    return worth(cells[measure], sizes)


def person_totals(cells: Cells, measures: Sequence[Measure]) -> dict[Summand, PersonTotals]:
    """Returns each person's totals in each cell, from one pass over the rows. All have the same entries."""
    rows = _rows_of(cells)
    by_summand = {Summand.of(measure, cells.weight): measure for measure in measures}
    terms = {summand: _terms(summand) for summand in by_summand}
    names: dict[str, str] = {}
    for of_one in terms.values():
        for term in of_one:
            names.setdefault(term, f"sum{len(names)}")
    sums = ", ".join(f"coalesce({term}, 0)::DOUBLE AS {name}" for term, name in names.items())
    table = rows.select(f"{key_columns(cells.partitions)}, {rows.unit} AS its_person, {sums}", "GROUP BY ALL")

    person = np.asarray(table["its_person"], np.int64)
    cell = cells.locate(table)
    totals = {}
    for summand, measure in by_summand.items():
        total, weight, weight_squares = (table[names[term]].to_numpy() for term in terms[summand])
        totals[summand] = PersonTotals(
            person=person,
            cell=cell,
            total=total,
            weight=weight,
            weight_squares=weight_squares,
            of_cells=cells[measure],
            is_a_rate=measure.form is not Form.MEAN,
        )
    return totals


def _counted(cells: Cells, measure: Measure) -> _Counted:
    rows = _rows_of(cells)
    measures = [each for each in cells.measures if each.form not in (Form.COUNT, Form.SHARE)]
    if measure not in measures:
        measures.append(measure)
    measures = [replace(each, form=Form.MEAN) if each.form is Form.MEDIAN else each for each in measures]
    derived = [each for each in measures if each.parts and all(part.value for part in each.parts)]
    plain = [each for each in measures if each.value]
    for each in derived:
        plain += each.parts

    def count() -> _Counted:
        totals = person_totals(cells, plain)
        widenings = {}
        for each in derived:
            parts = [totals[Summand.of(part, cells.weight)] for part in each.parts]
            widenings[each.name] = _widening_of_a_sum(parts)
        by_summand = {}
        while totals:  # each holds several arrays as long as the people are many, so it is dropped once used
            summand, of_one = totals.popitem()
            by_summand[summand] = ByPeople(
                people=of_one.people,
                largest_share=of_one.shares.largest,
                sizes=of_one.effective_sizes(),
                overlaps=Overlaps.of(of_one),
            )
        return _Counted(by_summand, widenings)

    summands = frozenset(Summand.of(each, cells.weight) for each in plain)
    key = ("people", rows.identity, cells.partitions, summands, frozenset(each.name for each in derived))
    return rows.run.remember(key, count)


def _widening_of_a_sum(parts: Sequence[PersonTotals]) -> Floats:
    add = parts[0].shares.add
    widening = np.ones(len(parts[0].of_cells.count))
    for one, other in combinations([part.residuals for part in parts], 2):
        # A sum is the gap between one part and the other's negative.
        widening += widening_of_a_gap(-add(one * other), add(one**2), add(other**2)) - 1
    return widening


def _terms(summand: Summand) -> tuple[str, str, str]:
    """Returns SQL for the sums of w·x, of w and of w² over the rows that have a value."""
    x = f"({summand.value})::DOUBLE"
    w = summand.weight
    if not w:
        return f"sum({x})", f"count({x})", f"count({x})"
    return f"sum({w} * {x})", f"sum({w} + 0 * {x})", f"sum({w} * {w} + 0 * {x})"


def _rows_of(cells: Cells) -> Observations:
    assert cells.clustered is not None
    return cells.clustered
