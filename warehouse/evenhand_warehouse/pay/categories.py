"""The gap in each category of worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand_warehouse.disclosure.few_amounts import GapsByCategory
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, Group, count_cells, distinct_rows
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.pay.figures import BASIC, PAY, PayFigures, measures_of
from evenhand_warehouse.pay.gaps import HIDDEN_GAP, PayGap
from evenhand_warehouse.pay.workers import Headcounts
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.store.run import Run

# The likeliest come first: a grade is nearer to "work of equal value" than a department is.
USUAL_NAMES = (
    "category",
    "grade",
    "level",
    "band",
    "family",
    "job",
    "role",
    "position",
    "function",
    "occupation",
    "title",
)


@dataclass(frozen=True)
class CategoryGap:
    """One group against the reference, in one category.

    Attributes:
        category: Its values.
        group: The group's row among the workforce's cells, or None if only the reference is there.
        people: The group's members in it.
        reference_people: The reference's.
        gaps: In the mean of each amount. It is empty if either side has nobody.
    """

    category: Group
    group: int | None
    people: int
    reference_people: int
    gaps: Mapping[Measure, PayGap]


@dataclass(frozen=True)
class Categories:
    """The gaps in every category.

    Attributes:
        attributes: Those that make a category.
        rows: In the order of the categories.
        uncategorised: How many people of the groups compared are in none.
        of_others: How many categories have nobody of those groups, and so have no row.
    """

    attributes: tuple[str, ...]
    rows: Sequence[CategoryGap]
    uncategorised: int
    of_others: int

    @property
    def has_hidden_gaps(self) -> bool:
        return any(gap.hidden for row in self.rows for gap in row.gaps.values())


def likely_categories(run: Run) -> list[str]:
    """Returns the attributes that are named as a category of worker often is. Only the employer can tell."""
    manifest = run.manifest
    names = [each.name for each in manifest.attributes if 1 < each.distinct <= manifest.subjects / 2]
    likely = [name for word in USUAL_NAMES for name in names if word in plain_words(name).split()]
    return list(dict.fromkeys(likely))


def gaps_by_category(figures: PayFigures, names: Sequence[str], *, place: str) -> Categories:
    """Compares the main groups with the reference inside each category.

    Args:
        figures: Those of the whole workforce.
        names: The attributes whose values, together, make a category.
        place: The option that named them.
    """
    layout = _Layout(figures, _cells(figures, names, place))
    headcounts = Headcounts(*map(layout.arranged, figures.workers.headcounts(layout.cells)))
    means = {measure: layout.arranged(layout.cells[measure].mean) for measure in measures_of(figures.workers)}
    may_be_marked, may_be_shown = _what_may_be_told(figures, layout, headcounts)

    def gap(measure: Measure, category: int, side: int) -> PayGap:
        if not may_be_marked[measure][category, side]:
            return HIDDEN_GAP
        whole = PayGap.between(means[measure][category, side], means[measure][category, -1])
        return whole if may_be_shown[measure][category, side] else whole.as_its_mark_alone()

    rows = []
    for category in map(int, np.flatnonzero(layout.is_known)):
        *of_the_groups, of_the_reference = map(int, headcounts.everyone[category])
        values = layout.category(category)
        if of_the_reference and not any(of_the_groups):
            rows.append(CategoryGap(values, None, people=0, reference_people=of_the_reference, gaps={}))
        for side in map(int, np.flatnonzero(of_the_groups)):
            row = CategoryGap(
                values,
                figures.sides.main[side],
                people=of_the_groups[side],
                reference_people=of_the_reference,
                gaps={measure: gap(measure, category, side) for measure in means if of_the_reference},
            )
            rows.append(row)
    return Categories(
        layout.attributes,
        rows,
        uncategorised=int(headcounts.everyone[~layout.is_known].sum()),
        of_others=int((layout.is_known & ~headcounts.everyone.any(axis=1)).sum()),
    )


def _cells(figures: PayFigures, names: Sequence[str], place: str) -> Cells:
    workers = figures.workers
    attributes = dict.fromkeys(workers.run.attribute(name, option(place)) for name in names)
    for attribute in attributes:
        if attribute.name in figures.cells.attributes:
            raise EvenhandError(
                f"{option(place, attribute.name)}: the groups are by {attribute.name}, so a category would"
                " have only one of them. Name the column that has the category of worker."
            )
    grouping = Grouping(workers.run, workers.question)
    partitions = [*figures.cells.partitions, *(grouping.as_strata(attribute) for attribute in attributes)]
    return count_cells(workers, partitions, measures_of(workers), max_groups=None)


class _Layout:
    """Arranges the cells of groups and categories with a row for each category and a column for each side.

    The columns are the main groups, and then the reference.
    """

    def __init__(self, figures: PayFigures, cells: Cells) -> None:
        self.cells = cells
        self._start = len(figures.cells.partitions)
        self.attributes = cells.attributes[self._start :]
        _, self._groups = distinct_rows(cells.codes[:, : self._start])
        _, self._categories = distinct_rows(cells.codes[:, self._start :])
        self._margin = cells.margin(*range(self._start, len(cells.partitions)))
        self._shape = (len(self._margin.sizes), len(figures.cells.sizes))
        self._sides = [*figures.sides.main, figures.sides.reference]
        self.is_known = ~self._margin.incomplete

    def category(self, row: int) -> Group:
        return self._margin.group(row)

    def arranged(self, values: NDArray[Any]) -> NDArray[Any]:
        table = np.zeros(self._shape, values.dtype)
        table[self._categories, self._groups] = values
        return table[:, self._sides]


def _what_may_be_told(
    figures: PayFigures, layout: _Layout, headcounts: Headcounts
) -> tuple[dict[Measure, Flags], dict[Measure, Flags]]:
    """Returns for each amount the gaps that may be marked, and those that may be shown as well.

    A gap among a few people gets no mark: "under 5%" would tell each of them what the others are paid.
    """
    workers = figures.workers
    table = GapsByCategory(
        reference=len(figures.sides.main),
        min_people=workers.question.private_under,
        people_recur=workers.member is not None,
    )
    of_pay = [headcounts.with_pay]
    of_variable = [headcounts.everyone, headcounts.recipients]
    of_parts = [*of_pay, *of_variable]
    if workers.pay_has_variable:  # total less basic pay is the variable pay of those whose pay is known
        without_pay = headcounts.recipients_without_pay
        of_parts += [without_pay, headcounts.recipients - without_pay]

    has_both_sides = (headcounts.everyone > 0) & (headcounts.everyone[:, [-1]] > 0)
    listed = has_both_sides & layout.is_known[:, np.newaxis]
    pay_shown = table.safe_from_subtraction(listed & table.large_enough(of_pay), of_pay)
    parts_shown = table.safe_from_subtraction(pay_shown & table.large_enough(of_parts), of_parts)

    marked = {}
    shown = {}
    for measure in measures_of(workers):
        marked[measure] = table.large_enough(of_pay if measure in (PAY, BASIC) else of_variable)
        shown[measure] = pay_shown if measure is PAY else parts_shown
    return marked, shown
