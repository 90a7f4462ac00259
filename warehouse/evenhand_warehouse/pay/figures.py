"""Each group's means, medians and gaps, who got variable pay, and the quartile bands."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.disclosure.across_tables import members_sql
from evenhand_warehouse.groups.bands import Bands
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.measured import are_few
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.row_values import RowValues
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.pay.gaps import HIDDEN_GAP, PayGap
from evenhand_warehouse.pay.sexes import Sides, sides_of
from evenhand_warehouse.pay.workers import Headcounts, Workers
from evenhand_warehouse.statistics.tally import Flags, Floats, divide

PAY = Measure("pay", "Pay", "The amount that the headline figures are of.", Form.MEAN, "pay")
BASIC = Measure("basic_pay", "Basic pay", "Pay without its variable part.", Form.MEAN, "basic_pay")
RECEIVED = Measure(
    "variable_pay_of_recipients",
    "Variable pay, of those who got any",
    "Variable pay as it was paid, among those who got any.",
    Form.MEAN,
    "nullif(variable_pay, 0)",
)
VARIABLE = Measure(
    "variable_pay_of_all",
    "Variable pay, of everyone",
    "Variable pay as it was paid, with 0 for those who got none.",
    Form.MEAN,
    "variable_pay",
)
GOT_VARIABLE = Measure(
    "share_with_variable_pay", "Got variable pay", "The share who got any.", Form.RATE, "variable_pay > 0"
)


class Average(NamedTuple):
    """A group's mean or median, and its gap. The reference has no gap of its own."""

    value: float | None  # None if it is hidden or undefined
    hidden: bool
    gap: PayGap

    def as_its_gap_alone(self) -> "Average":
        return self if self.value is None else Average(None, hidden=True, gap=self.gap)


@dataclass(frozen=True)
class GroupPay:
    """One group's figures, without those that are hidden.

    Attributes:
        group: Its values.
        people: Its members.
        with_pay: Those whose pay is known.
        recipients: Those who got variable pay, or None if the group is too small to tell.
        share_receiving: Their share of the group, likewise.
        means: By what they are of.
        medians: Likewise.
        bands: Its share of each quartile band from the lowest, by the pay that they divide. It is empty if
            the group is not in the bands.
    """

    group: Group
    people: int
    with_pay: int
    recipients: int | None
    share_receiving: float | None
    means: Mapping[Measure, Average]
    medians: Mapping[Measure, Average]
    bands: Mapping[Measure, Sequence[float]]


@dataclass(frozen=True)
class PayFigures:
    """The figures of the whole workforce.

    Attributes:
        workers: Those who are counted.
        cells: Their groups.
        sides: Who is compared with whom.
        headcounts: Of each cell.
        groups: By their rows among the cells, with the reference last. None has a missing value.
    """

    workers: Workers
    cells: Cells
    sides: Sides
    headcounts: Headcounts
    groups: Mapping[int, GroupPay]

    @property
    def reference(self) -> GroupPay:
        return self.groups[self.sides.reference]

    @property
    def main(self) -> list[GroupPay]:
        return [self.groups[row] for row in self.sides.main]

    @property
    def has_gaps_without_amounts(self) -> bool:
        """Whether the means of basic and of variable pay are hidden so that their gaps can be shown."""
        means = [group.means[self.basic] for group in self.main]
        return any(mean.hidden and not mean.gap.hidden for mean in means)

    @property
    def basic(self) -> Measure:
        """What has the figures of basic pay."""
        return BASIC if self.workers.pay_has_variable else PAY


def measures_of(workers: Workers) -> list[Measure]:
    """Returns the amounts that this payroll can supply."""
    measures = [PAY]
    if workers.pay_has_variable:
        measures.append(BASIC)
    if workers.variable:
        measures += [RECEIVED, VARIABLE]
    return measures


def pay_figures(workers: Workers) -> PayFigures:
    """Works out every group's figures, however small it is, and hides those that rest on too few people."""
    run = workers.run
    grouping = Grouping(run, workers.question)
    attributes = dict.fromkeys(run.attribute(name, option("by")) for name in workers.question.by)
    measures = measures_of(workers)
    cells = count_cells(workers, [grouping.in_order(each) for each in attributes], [*measures, GOT_VARIABLE])
    sides = sides_of(cells, workers.question)
    headcounts = workers.headcounts(cells)
    min_people = workers.question.private_under
    hidden = _of_too_few(headcounts, min_people)

    means = {each: _averages(cells[each].mean, hidden[each], sides) for each in measures}
    if BASIC in measures:
        means |= _safe_from_subtraction(
            means, cells[BASIC].mean, headcounts=headcounts, sides=sides, min_people=min_people
        )
    medians = {each: _averages(_medians(cells, each), hidden[each], sides) for each in measures}
    in_the_bands = _in_the_bands(sides, hidden[PAY] | (headcounts.with_pay == 0))
    bands = {each: _bands(workers, cells, each, in_the_bands) for each in measures if each in (PAY, BASIC)}

    groups = {}
    for row in dict.fromkeys([*sides.main, *sides.others, sides.reference]):
        is_small = headcounts.everyone[row] < min_people
        groups[row] = GroupPay(
            group=cells.group(row),
            people=int(headcounts.everyone[row]),
            with_pay=int(headcounts.with_pay[row]),
            recipients=None if is_small else int(headcounts.recipients[row]),
            share_receiving=None if is_small else _or_none(cells[GOT_VARIABLE].mean[row]),
            means={each: averages[row] for each, averages in means.items()},
            medians={each: averages[row] for each, averages in medians.items()},
            bands={each: shares[row] for each, shares in bands.items() if row in shares},
        )
    return PayFigures(workers, cells, sides, headcounts, groups)


def _of_too_few(headcounts: Headcounts, min_people: int) -> dict[Measure, Flags]:
    """Returns the groups whose means and medians rest on too few people.

    No figure is of several groups together, so a hidden group needs no other to cover it.
    """
    few_are_paid = are_few(headcounts.with_pay, min_people)
    few_received = are_few(headcounts.recipients, min_people) | are_few(headcounts.everyone, min_people)
    return {PAY: few_are_paid, BASIC: few_are_paid, RECEIVED: few_received, VARIABLE: few_received}


def _safe_from_subtraction(
    means: Mapping[Measure, dict[int, Average]],
    basic_pay: Floats,
    *,
    headcounts: Headcounts,
    sides: Sides,
    min_people: int,
) -> dict[Measure, dict[int, Average]]:
    """Returns the means that must change, so that total less basic pay tells nothing of a few people.

    That difference is the variable pay of those whose pay is known, and so tells of the others' too. The
    gap in basic pay is statutory and the amounts are not, so where it can, it hides the amounts instead.
    """
    without_pay = headcounts.recipients_without_pay
    with_pay = headcounts.recipients - without_pay
    hidden = _of_too_few(headcounts, min_people)[BASIC]
    would_tell = (are_few(with_pay, min_people) | are_few(without_pay, min_people)) & ~hidden
    pair = [] if sides.women is None else [sides.women, sides.reference]
    # The gaps give only the two sexes' variable pay together, so one of them must have many who got any.
    if not (would_tell[pair].any() and with_pay[pair].max() >= min_people):
        return {BASIC: _averages(basic_pay, hidden | would_tell, sides)}

    would_tell[pair] = False
    basic = _averages(basic_pay, hidden | would_tell, sides)
    parts = {
        BASIC: {row: mean._replace(gap=mean.gap.as_published()) for row, mean in basic.items()},
        RECEIVED: means[RECEIVED],
        VARIABLE: means[VARIABLE],
    }
    return {
        measure: {row: mean.as_its_gap_alone() for row, mean in of_each.items()}
        for measure, of_each in parts.items()
    }


def _medians(cells: Cells, measure: Measure) -> Floats:
    distributions = RowValues.of(cells, measure).rising().distributions()
    return np.array([distribution.quantile(0.5) for distribution in distributions])


def _averages(values: Floats, hidden: Flags, sides: Sides) -> dict[int, Average]:
    reference = sides.reference
    averages = {}
    for row in [*sides.others, reference]:
        gap = PayGap.between(values[row], values[reference])
        if row == reference:
            gap = PayGap()
        elif hidden[row] or hidden[reference]:
            gap = HIDDEN_GAP
        averages[row] = Average(None if hidden[row] else _or_none(values[row]), bool(hidden[row]), gap)
    return averages


def _in_the_bands(sides: Sides, left_out: Flags) -> list[int]:
    """A hidden group is in no band, since the others' shares would tell where its members stand."""
    shown = [row for row in sides.main if not left_out[row]]
    if left_out[sides.reference] or not shown:
        return []
    return [*shown, sides.reference]


def _bands(workers: Workers, cells: Cells, measure: Measure, rows: Sequence[int]) -> dict[int, list[float]]:
    """Divides the members of some groups into quartile bands, and returns each group's share of each."""
    if not rows:
        return {}
    value = f"CASE WHEN {members_sql(cells.partitions, cells.codes[list(rows)])} THEN {measure.value} END"
    in_each = [replace(measure, value=sql) for sql in Bands.of(workers, value).shares_sql(value)]
    totals = count_cells(workers, cells.partitions, in_each)
    weights = np.column_stack([totals[band].total for band in in_each])
    shares = divide(weights, np.sum(weights, axis=0))
    return {row: shares[row].tolist() for row in rows}


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
