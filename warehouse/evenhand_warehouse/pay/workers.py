"""The rows that the pay report counts, with each worker's pay, basic pay and variable pay."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand_warehouse import currencies
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.messages import option
from evenhand_warehouse.payroll import Component, Payroll
from evenhand_warehouse.statistics.tally import Integers


class Headcounts(NamedTuple):
    """For each cell, how many different people its figures rest on."""

    everyone: Integers
    with_pay: Integers
    recipients: Integers  # of variable pay
    recipients_without_pay: Integers


class Workers(Observations):
    """Those whom a question keeps. Their rows have the columns `pay`, `basic_pay` and `variable_pay`.

    Basic pay is known only where pay is, so that the two are of the same people. Variable pay is as it was
    paid, and never under 0.

    Attributes:
        payroll: All of the run's amounts.
        pay: The one that the headline figures are of.
        basic: Those that make up basic pay.
        variable: Those that make up variable pay.
    """

    noun = "person"
    nouns = "people"

    def __init__(self, outcomes: Outcomes, payroll: Payroll) -> None:
        self.payroll = payroll
        self.weight = outcomes.weight
        self.unit = outcomes.unit
        self.pay = payroll.component(outcomes.model.label)
        self.variable = [component for component in payroll.components if component.variable]
        parts = [payroll.component(label) for label in self.pay.total_of or [self.pay.label]]
        self.basic = [component for component in parts if not component.variable]
        if not self.basic:
            raise EvenhandError(
                f"{self.pay.label} is variable pay, and the report starts from basic pay. Name that amount"
                f" with {option('model')}, or if the audit has none, build it again with one."
            )
        _require_money(self.basic)
        _require_money(self.variable)
        super().__init__(outcomes.run, outcomes.question)

    @property
    def pay_has_variable(self) -> bool:
        """Whether pay is a total that includes variable pay, and so differs from basic pay."""
        return any(component.label in self.pay.total_of for component in self.variable)

    @property
    def is_hourly(self) -> bool:
        """Whether basic pay is known to be for an hour."""
        return self.payroll.scaled == "per hour" or all(component.hourly for component in self.basic)

    @property
    def outside_pay(self) -> list[Component]:
        """The amounts that were paid too, and are no part of the headline figures."""
        inside = self.pay.total_of or [self.pay.label]
        return [each for each in self.payroll.components if each.label not in inside and not each.total_of]

    @property
    def everyone(self) -> str:
        basic = " + ".join(component.compared for component in self.basic)
        variable = " + ".join(f"coalesce({component.as_paid}, 0)" for component in self.variable) or "0"
        return f"""
            SELECT *, {self.pay.compared} AS pay,
                CASE WHEN {self.pay.compared} IS NOT NULL THEN {basic} END AS basic_pay,
                greatest({variable}, 0)::DOUBLE AS variable_pay
            FROM ({self.payroll.rows})
        """

    def headcounts(self, cells: Cells) -> Headcounts:
        conditions = {
            "headcount": "true",
            "with_pay": "pay IS NOT NULL",
            "recipients": "variable_pay > 0",
            "recipients_without_pay": "variable_pay > 0 AND pay IS NULL",
        }
        people = f"count(DISTINCT {self.member})" if self.member else "count(*)"
        columns = [f"{people} FILTER ({condition}) AS {name}" for name, condition in conditions.items()]
        counted = self.select(", ".join([key_columns(cells.partitions), *columns]), "GROUP BY ALL")
        counts = np.zeros((len(conditions), len(cells.sizes)), np.int64)
        counts[:, cells.locate(counted)] = [np.asarray(counted[name]) for name in conditions]
        return Headcounts(*counts)


def _require_money(components: Sequence[Component]) -> None:
    """Refuses amounts that the report would add up, or call pay, and cannot."""
    for component in components:
        if component.in_per_cent:
            raise EvenhandError(
                f'"{component.label}" is in per cent, and the pay report is of sums of money. Build the audit'
                " again with what was paid, or without that column."
            )
    labels = {component.unit: component.label for component in components if component.unit}
    if differing := currencies.first_to_differ(labels):
        one, other = differing
        raise EvenhandError(
            f'The pay report adds "{labels[one]}", in {one}, to "{labels[other]}", in {other}. Convert them'
            " to one currency, and build the audit again."
        )
