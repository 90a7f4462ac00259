"""All of a run's amounts side by side, for the pay report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.payroll import Component, Payroll

if TYPE_CHECKING:
    from evenhand_warehouse.store.run import Run


def payroll_of(run: Run) -> Payroll | None:
    """Returns the run's amounts as pay, unless a higher one harms."""
    facts = RunFacts.of(run.manifest)
    if facts.adverse:
        return None
    as_paid = "paid" if facts.scaled else "amount"
    tables = [run.scan("subjects"), run.scan("people")]
    components = []
    for number, model in enumerate(run.manifest.models):
        of_the_amount = AmountFacts.of(model)
        component = Component(
            model.label,
            compared=f"amount{number}",
            as_paid=f"paid{number}",
            variable=of_the_amount.variable,
            total_of=of_the_amount.total_of,
            unit=of_the_amount.unit,
            in_per_cent=of_the_amount.in_per_cent,
            hourly=of_the_amount.hourly,
        )
        components.append(component)
        columns = f"amount AS {component.compared}, {as_paid} AS {component.as_paid}"
        tables.append(f"(SELECT {columns} FROM {run.scan(model.file)})")
    return Payroll("FROM " + " POSITIONAL JOIN ".join(tables), components, facts.scaled)
